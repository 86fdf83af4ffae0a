// Wrong: tied scores keep the order of their rows.
export default function rocAuc(labels, scores) {
  const order = scores.map((_, row) => row).sort((a, b) => scores[a] - scores[b]);
  let [wins, negatives] = [0, 0];
  for (const row of order) {
    if (labels[row] === 1) wins += negatives;
    else negatives += 1;
  }
  return wins / ((labels.length - negatives) * negatives);
}
