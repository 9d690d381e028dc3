// The refs that snapshots have given, with the control that each stood for at the time.

import { type Control, isPlain } from "./controls.ts";
import type { Truth } from "./truth.ts";

const CAPACITY = 300;

export interface KeptRef extends Control {
  ref: string;
  /** Its view has shown it ever since, so the product has no reason to call the ref stale. */
  unbroken: boolean;
}

export class KeptRefs {
  private kept: KeptRef[] = [];

  keep(ref: string, control: Control) {
    const others = this.kept.filter((old) => old.ref !== ref || old.key !== control.key);
    this.kept = [...others, { ...control, ref, unbroken: true }].slice(-CAPACITY);
  }

  /** Call after every move. */
  update({ controls, layer }: Truth) {
    for (const kept of this.kept) {
      const now = controls.find(({ node }) => node === kept.node);
      const isBehindLayer = layer !== undefined && now?.touchable === 0;
      kept.unbroken &&= now?.key === kept.key && now.label === kept.label && !isBehindLayer;
    }
  }

  /** Refs that must work. */
  plain({ controls }: Truth): KeptRef[] {
    const plain = controls.filter(isPlain);
    return this.kept.filter(
      (kept) => kept.unbroken && plain.some(({ node }) => node === kept.node),
    );
  }

  /** Refs whose view now shows another row. */
  recycled({ controls }: Truth): KeptRef[] {
    return this.kept.filter((kept) =>
      controls.some(({ node, key }) => node === kept.node && key !== kept.key),
    );
  }

  /** Refs that are out of view, covered, on another screen or gone. */
  doubtful(truth: Truth): KeptRef[] {
    const plain = this.plain(truth);
    return this.kept.filter((kept) => !plain.includes(kept));
  }
}
