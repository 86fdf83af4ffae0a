"""How the function under test is called, and which calls to the reference it cannot take over."""
