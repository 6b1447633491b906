// `count_by` and `sum_by` in jq. The shortcut and real jq both end them with these same filters.

/** It takes a list of keys. */
export const COUNTS = "group_by(.) | map({key: .[0], count: length}) | sort_by(-.count)";
/** It takes a list of `{key, n}`. */
export const SUMS =
  "group_by(.key) | map({key: .[0].key, sum: (map(.n) | add // 0)}) | sort_by(-.sum)";
