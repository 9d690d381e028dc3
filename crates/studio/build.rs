fn main() {
    sim_npm_build::Project {
        folder: "../../web",
        inputs: &["index.html", "src", "tsconfig.json", "vite.config.ts"],
        prebuilt_variable: "AGENT_SIM_STUDIO_DIST",
    }
    .build();
}
