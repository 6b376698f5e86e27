// scripts/bundle.mjs supplies the viewer's style sheet.
declare module "#style" {
  const text: string;
  export default text;
}
