// The page's side of the worker that runs Python.
import { ofThisEdition } from "../dom.js";

export const RUNTIME = new URL("../runtime/", location.href);
const STALL_SECONDS = 60; // without a byte, while loading

/** Why a request came to nothing. Its message is a key of interface.toml. */
export class Halt extends Error {
  /** @param {string} key @param {"carried" | "full" | ""} loading Which Python was on its way. */
  constructor(key, detail = "", loading = "") {
    super(key);
    this.loading = loading;
    this.detail = detail;
  }
}

/**
 * @typedef {object} Listener
 * @property {(size: string) => void} loading
 * @property {() => void} running
 * @property {(text: string) => void} printed
 */

/** Starts a worker when it is first needed, and again after one had to be ended. */
class Python extends EventTarget {
  /** @type {Worker | undefined} */
  #worker;
  /** Counts the workers that have ended, and with them all that cells had defined. */
  generation = 0;
  /** Libraries beyond NumPy. With any, Python comes from its makers' CDN. @type {string[]} */
  libraries = [];
  busy = false;
  /** End the request that is under way. */
  stop = () => {};

  /** Do some work, unless other work is under way. @param {() => Promise<void>} work */
  async exclusively(work) {
    if (this.busy) return;
    this.#setBusy(true);
    try {
      await work();
    } finally {
      this.stop = () => {};
      this.#setBusy(false);
    }
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    this.busy = busy;
    this.dispatchEvent(new Event("busy"));
  }

  /** End the worker. The next has these libraries. @param {string[]} libraries */
  use(libraries) {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.generation++;
    this.libraries = libraries;
  }

  /**
   * @param {object} request
   * @param {number} seconds
   * @param {Listener} listener
   * @returns {Promise<any>}
   */
  ask(request, seconds, listener) {
    return new Promise((resolve, reject) => {
      const name = this.libraries.join(", ");
      this.#worker ??= new Worker(new URL(ofThisEdition("worker.js"), RUNTIME), {
        type: "module",
        name,
      });
      const worker = this.#worker;
      let timer = 0;
      /** @type {Halt["loading"]} */
      let loading = name ? "full" : "carried";
      /** @param {string} key */
      const halt = (key, detail = "") => {
        clearTimeout(timer);
        this.use(loading ? [] : this.libraries); // a lab must not wait for a CDN that fails
        reject(new Halt(key, detail, loading));
      };
      /** @param {number} seconds @param {string} key */
      const allow = (seconds, key) => {
        clearTimeout(timer);
        timer = window.setTimeout(() => halt(key), 1000 * seconds);
      };
      this.stop = () => halt("lab_stopped");
      worker.onerror = (event) => halt("lab_load_failed", event.message ?? "worker.js");
      worker.onmessage = ({ data: [kind, value] }) => {
        if (kind === "loading") {
          allow(STALL_SECONDS, "lab_stalled");
          listener.loading(`${(value / 1e6).toFixed(1)} MB`);
        } else if (kind === "running") {
          loading = "";
          allow(seconds, "lab_timeout");
          listener.running();
        } else if (kind === "printed") {
          listener.printed(value);
        } else if (kind === "reply") {
          clearTimeout(timer);
          resolve(JSON.parse(value));
        } else {
          halt(kind, value);
        }
      };
      allow(STALL_SECONDS, "lab_stalled");
      worker.postMessage(JSON.stringify(request));
    });
  }
}

/** The one Python of a page, for its lab and its cells. */
export const python = new Python();
