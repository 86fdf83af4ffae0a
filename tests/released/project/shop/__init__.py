from ._version import VERSION as VERSION
