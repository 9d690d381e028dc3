import { create } from "zustand";

export const useProfile = create(() => ({
  name: "Kim Sample",
  email: "kim@example.com",
  city: "",
  code: ["", "", "", ""],
}));
