//! The OpenAPI 3.1 document, derived from the catalogue and the wire types.

use axum::Json;
use axum::extract::State;
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};
use sim_engine::{ActionSpec, Catalogue};

use crate::router::App;
use crate::{ActionResult, CALLER_HEADER, ErrorBody};

/// The routes that are not actions: path, what it gives, and its media type.
pub const PLAIN_ROUTES: [(&str, &str, &str); 9] = [
    ("/health", "`ok` while the server runs", "text/plain"),
    (
        "/api/lease",
        "Stays open, and meanwhile keeps alive a server that `mcp` started",
        "text/plain",
    ),
    ("/api/openapi.json", "The OpenAPI 3.1 document", "application/json"),
    ("/api/source", "Lines of a source file around a 0-based `line`", "application/json"),
    ("/api/config", "The device, its capture settings and stream URLs", "application/json"),
    ("/api/tree", "The accessibility tree, in the shape of `axe describe-ui`", "application/json"),
    ("/api/recording.mp4", "The latest finished recording of the screen", "video/mp4"),
    ("/snapshot.jpg", "The screen now, at the stream's scale", "image/jpeg"),
    ("/stream.mjpeg", "The live screen, as JPEG parts", "multipart/x-mixed-replace"),
];

pub(crate) async fn get(State(app): State<App>) -> Json<Value> {
    Json(document(app.engine.catalogue()))
}

pub fn document(catalogue: &Catalogue) -> Value {
    let mut schemas = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into())
        .for_serialize()
        .into_generator();
    let failure = json_body("Why it failed.", schemas.subschema_for::<ErrorBody>().into());
    let actions = catalogue.iter().map(|spec| action_path(spec, &mut schemas));
    let paths: Map<_, _> = PLAIN_ROUTES.into_iter().map(plain_path).chain(actions).collect();
    json!({
        "openapi": "3.1.0",
        "info": { "title": "agent-simulator", "version": env!("CARGO_PKG_VERSION") },
        "security": [{}, { "token": [] }],
        "paths": paths,
        "components": {
            "schemas": schemas.take_definitions(true),
            "responses": { "Failure": failure },
            "parameters": { "Caller": {
                "name": CALLER_HEADER,
                "in": "header",
                "description": "Any name. Calls with one name share a choice of device.",
                "schema": { "type": "string" },
            } },
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
        },
    })
}

fn action_path(spec: &ActionSpec, schemas: &mut SchemaGenerator) -> (String, Value) {
    let own = json!({
        "type": "object",
        "properties": { "data": (spec.output_schema)(schemas) },
        "required": ["data"],
    });
    let result = json!({ "allOf": [schemas.subschema_for::<ActionResult>(), own] });
    let operation = json!({
        "operationId": spec.name,
        "description": spec.description,
        "parameters": [{ "$ref": "#/components/parameters/Caller" }],
        "requestBody": json_body("The action's input.", spec.input_schema.clone().into()),
        "responses": {
            "200": json_body("The device has acted.", result),
            "default": { "$ref": "#/components/responses/Failure" },
        },
    });
    (format!("/api/actions/{}", spec.name), json!({ "post": operation }))
}

fn plain_path((path, summary, media_type): (&str, &str, &str)) -> (String, Value) {
    let parameters = match path {
        "/health" | "/api/lease" | "/api/openapi.json" => vec![],
        "/api/source" => vec![
            query("file", "string", true),
            query("line", "integer", false),
            query("context", "integer", false),
        ],
        _ => vec![query("device", "string", false)],
    };
    let responses = json!({
        "200": { "description": summary, "content": { media_type: {} } },
        "default": { "description": "Why it failed." },
    });
    let operation = json!({ "summary": summary, "parameters": parameters, "responses": responses });
    (path.to_owned(), json!({ "get": operation }))
}

fn query(name: &str, kind: &str, required: bool) -> Value {
    json!({ "name": name, "in": "query", "required": required, "schema": { "type": kind } })
}

fn json_body(description: &str, schema: Value) -> Value {
    json!({ "description": description, "content": { "application/json": { "schema": schema } } })
}
