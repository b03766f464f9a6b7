// What `import look from "./look.css" with { type: "css" }` gives.
declare module "*.css" {
  const sheet: CSSStyleSheet;
  export default sheet;
}
