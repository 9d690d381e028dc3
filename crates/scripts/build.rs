fn main() {
    sim_npm_build::Project {
        folder: "../../in-app",
        inputs: &["src", "tsconfig.json"],
        prebuilt_variable: "AGENT_SIM_SCRIPTS_DIST",
    }
    .build();
}
