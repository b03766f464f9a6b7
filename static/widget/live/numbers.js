/** A count that stays short: exact up to 9,999, then "12.3K". @param {number} count @param {string} language */
export function compact(count, language) {
  const notation = count < 10000 ? "standard" : "compact";
  return count.toLocaleString(language, { notation, maximumFractionDigits: 1 });
}
