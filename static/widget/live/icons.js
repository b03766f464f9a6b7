/** Outlines on a 24 by 24 grid, for `icon`. */

export const CLOSE_ICON = "M6 6l12 12M18 6 6 18";
export const DOWN_ICON = "M12 5v14M6 13l6 6 6-6";
export const HEART_ICON =
  "M12 20.5S3 15.2 3 8.9a4.9 4.9 0 0 1 9-2.7 4.9 4.9 0 0 1 9 2.7c0 6.3-9 11.6-9 11.6z";
export const MORE_ICON = "M12 5v.1M12 12v.1M12 19v.1";
export const PAUSE_ICON = "M9 6v12M15 6v12";
export const PIN_ICON = "M12 16v6M8 3h8l-1 7 3 4v2H6v-2l3-4z";
export const PLAY_ICON = "M8 5.5v13l10-6.5z";
export const SEND_ICON = "M12 19V5M6 11l6-6 6 6";
export const VIEWERS_ICON =
  "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM15 12a3 3 0 1 1-6 0 3 3 0 0 1 6 0z";
