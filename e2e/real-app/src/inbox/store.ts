import { create } from "zustand";

export const useTasks = create(() => ({ done: [] as string[] }));

export function toggleTask(task: string) {
  useTasks.setState(({ done }) => ({
    done: done.includes(task) ? done.filter((other) => other !== task) : [...done, task],
  }));
}
