/** What the API sends. */

export interface Comment {
  id: string;
  parent: string | null;
  state: "visible" | "held" | "deleted" | "removed";
  author: { id: string | null; name: string; badge: string } | null;
  html: string;
  score: number;
  created: string;
  edited: boolean;
  pinned: boolean;
  replies: number;
  revision: number;
  more: string | null;
}

export interface Screen {
  count: number;
  comments: Comment[];
  more: string | null;
  closed: boolean;
}

export interface Mine {
  votes: Record<string, number>;
  comments: Comment[];
  edit_window_seconds: number;
}

export interface Frame {
  added?: Comment[];
  changed?: Comment[];
  removed?: string[];
  count?: number;
  closed?: boolean;
  merged?: boolean;
}
