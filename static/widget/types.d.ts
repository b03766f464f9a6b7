declare module "*.css" {
  const sheet: CSSStyleSheet;
  export default sheet;
}

declare var trustedTypes: { createPolicy<Rules>(name: string, rules: Rules): Rules } | undefined;

declare var navigation: EventTarget | undefined;
