// The chance that a positive outscores a negative. A tie counts half.
export default function rocAuc(labels, scores) {
  const order = scores.map((_, row) => row).sort((a, b) => scores[a] - scores[b]);
  let [wins, positives, negatives] = [0, 0, 0];
  for (let start = 0, end = 0; start < order.length; start = end) {
    let hits = 0;
    while (end < order.length && scores[order[end]] === scores[order[start]]) hits += labels[order[end++]];
    const misses = end - start - hits;
    wins += hits * (negatives + misses / 2);
    positives += hits;
    negatives += misses;
  }
  return wins / (positives * negatives);
}
