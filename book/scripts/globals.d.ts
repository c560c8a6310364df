// What other scripts define: MathJax, and the files that tools/extension.py, downloads.py and
// media.py write.
declare var MathJax: {
  startup: { promise: Promise<void> };
  typesetPromise(elements: Element[]): Promise<void>;
  typesetClear(elements: Element[]): void;
};
declare var bookPreviews: Record<string, string> | undefined;
declare var bookIndex: import("./search/rank.js").Index;
declare var bookNotebook: string;
declare var bookParty: string[];

// What tools/scripts.py puts before the modules.
declare const COLOURS: Record<
  "voice" | "tune" | "drums" | "w" | "gradient" | "subtracted" | "data" | "ink" | "grey",
  string
> & { series: string[]; forType: Record<string, string> };
/** Each adds its controls and panels, and returns a function that draws and returns the readout. */
declare const FIGURES: Record<
  string,
  (figure: import("./figures/figure.js").Figure, states: any) => () => string
>;
