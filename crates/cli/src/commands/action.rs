//! Any action of the catalogue as a subcommand, run by the running server.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::json;
use sim_engine::ActionSpec;
use sim_files::Existing;
use sim_model::{Error, Result};
use sim_server::{ActionResult, Content, ErrorBody};

use crate::link::{Address, Place, Remote, Unanswered, variable};
use crate::{exit_status, print, schema_arguments};

const SCREENSHOT: &str = "screenshot";
const JSON: &str = "print-json";
const PICTURE_FILE: &str = "picture-file";

pub fn command_name(spec: &ActionSpec) -> String {
    spec.name.replace('_', "-")
}

pub fn definition(spec: &ActionSpec) -> Command {
    let first_sentence = spec.description.split(". ").next().unwrap_or_default();
    let json = Arg::new(JSON).long("json").action(ArgAction::SetTrue);
    let picture = Arg::new(PICTURE_FILE).long("output").short('o').value_name("FILE");
    let picture = picture.help("A .png or .jpg file to save it in [default: a new temporary file]");
    Command::new(command_name(spec))
        .aliases(spec.name.contains('_').then_some(spec.name))
        .about(first_sentence.trim_end_matches('.').to_owned())
        .long_about(spec.description.clone())
        .args(schema_arguments::arguments(&spec.input_schema))
        .arg(picture.value_parser(value_parser!(PathBuf)).hide(spec.name != SCREENSHOT))
        .arg(json.help("Print the result, or the error, as JSON"))
        // Subscriptions last as long as an MCP session, which a single command does not have.
        .hide(spec.name.ends_with("subscribe_selections"))
}

pub async fn run(spec: &ActionSpec, matches: &ArgMatches) -> Result<ExitCode> {
    let as_json = matches.get_flag(JSON);
    let picture_file = matches.get_one::<PathBuf>(PICTURE_FILE).map(PathBuf::as_path);
    let outcome = call(spec, matches, picture_file)
        .await
        .and_then(|result| show(result, picture_file, as_json));
    let Err(error) = outcome else { return Ok(ExitCode::SUCCESS) };
    let status = exit_status(&error);
    if as_json {
        print::json(&ErrorBody { error });
    } else {
        print::note(spec.failure_in_words(&error));
    }
    Ok(status)
}

async fn call(
    spec: &ActionSpec,
    matches: &ArgMatches,
    picture: Option<&Path>,
) -> Result<ActionResult> {
    let mut input = schema_arguments::input(&spec.input_schema, matches);
    if let Some(file) = picture.filter(|_| spec.name == SCREENSHOT) {
        input["format"] = picture_format(file, input["format"].as_str())?.into();
    }
    let server = match Address::named()? {
        Some(named) => named,
        None => {
            let chosen = Place::here().server()?;
            chosen.notice.iter().for_each(print::note);
            chosen.entry.address
        }
    };
    let caller = variable("AGENT_SIM_CLIENT").unwrap_or_else(|| "cli".to_owned());
    let outcome = Remote::default().call(&server, &caller, spec.name, &input).await;
    outcome.map_err(|Unanswered(error)| error)?
}

/// The format that the file's name promises. A name with no extension, such as a pipe's, has none.
fn picture_format(file: &Path, asked: Option<&str>) -> Result<String> {
    let extension = file.extension().map(|it| it.to_string_lossy().to_lowercase());
    let format = match extension.as_deref() {
        None => asked.unwrap_or("jpeg"),
        Some("png") => "png",
        Some("jpg" | "jpeg") => "jpeg",
        Some(other) => {
            return Err(Error::invalid(
                format!("a picture cannot be saved as .{other}"),
                "Give --output a name that ends in .png or .jpg.",
            ));
        }
    };
    match asked.filter(|asked| *asked != format) {
        None => Ok(format.to_owned()),
        Some(asked) => Err(Error::invalid(
            format!("{} is not a name for a {asked} file", file.display()),
            "Leave out --format, or change the name's extension.",
        )),
    }
}

/// Pictures go to files, since neither a terminal nor an agent's shell can use base64.
fn show(result: ActionResult, picture_file: Option<&Path>, as_json: bool) -> Result<()> {
    let (mut lines, mut pictures) = (Vec::new(), Vec::new());
    for block in result.content {
        match block {
            Content::Text { text } => lines.push(text),
            Content::Image { data, mime_type } => {
                let file = picture_file.filter(|_| pictures.is_empty());
                pictures.push(save(&data, &mime_type, file).map_err(|cause| {
                    Error::failed(
                        format!("could not save the picture: {cause}"),
                        "Give --output a file in a folder that exists and can be written.",
                    )
                })?);
            }
        }
    }
    if as_json {
        print::json(
            &json!({ "text": lines.join("\n"), "data": result.data, "pictures": pictures }),
        );
    } else {
        lines.iter().chain(&pictures).for_each(print::line);
    }
    Ok(())
}

fn save(base64: &str, mime_type: &str, file: Option<&Path>) -> io::Result<String> {
    let bytes = BASE64_STANDARD.decode(base64).map_err(io::Error::other)?;
    if let Some(file) = file {
        return sim_files::write(file, &bytes, Existing::Replace)
            .map(|()| file.display().to_string());
    }
    let suffix = if mime_type == "image/png" { ".png" } else { ".jpg" };
    let mut file = tempfile::Builder::new().prefix("agent-simulator-").suffix(suffix).tempfile()?;
    file.write_all(&bytes)?;
    Ok(file.keep()?.1.display().to_string())
}
