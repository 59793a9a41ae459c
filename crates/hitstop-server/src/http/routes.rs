//! The HTTP API.

use super::{Visitor, socket};
use crate::admission;
use crate::shared::Shared;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use hitstop_join::{Invite, JoinRequest, Reason, Refusal, Secret, printable};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

const MAX_BODY_BYTES: usize = 8 << 10;

type Server = State<Arc<Shared>>;

pub(super) fn router(shared: Arc<Shared>) -> Router {
    Router::new()
        .route("/join", post(join))
        .route("/pack", post(pack))
        .route("/ws", get(socket::upgrade))
        .route("/metrics", get(metrics))
        .route("/rooms", get(rooms))
        .route_layer(from_fn_with_state(shared.clone(), screen))
        .route("/healthz", get(health))
        .with_state(shared)
}

/// A refusal on its way out. [`screen`] counts it.
struct Refused(Refusal);

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let status = match self.0.reason {
            Reason::BadRequest | Reason::Other => StatusCode::BAD_REQUEST,
            Reason::Unauthorized | Reason::TokenExpired | Reason::TokenUsed => StatusCode::UNAUTHORIZED,
            Reason::Version | Reason::Pack | Reason::RoomFull => StatusCode::CONFLICT,
            Reason::SeatGone => StatusCode::GONE,
            Reason::TooMany => StatusCode::TOO_MANY_REQUESTS,
            Reason::ServerFull | Reason::Overloaded | Reason::Draining => StatusCode::SERVICE_UNAVAILABLE,
        };
        (status, Extension(self.0.reason), Json(self.0)).into_response()
    }
}

async fn screen(
    State(shared): Server,
    Extension(visitor): Extension<Visitor>,
    request: Request,
    next: Next,
) -> Response {
    let response = if !visitor.permit.ask() {
        Refused(Reason::TooMany.because("too many requests from this address; wait ten seconds")).into_response()
    } else if is_from_web_page(&shared, &request) {
        Refused(Reason::Unauthorized.because("a web page can only open /ws, and needs --allow-origin for that"))
            .into_response()
    } else {
        next.run(request).await
    };
    if let Some(reason) = response.extensions().get::<Reason>() {
        shared.metrics.count_refusal(*reason);
        tracing::debug!(?reason, from = %visitor.address, "refused");
    }
    response
}

/// A page in the operator's own browser can reach loopback, directly or by pointing its own name there.
fn is_from_web_page(shared: &Shared, request: &Request) -> bool {
    let headers = request.headers();
    let is_loopback = |host: &str| host.parse::<Invite>().is_ok_and(|host| host.is_loopback());
    let is_rebound = || headers.get(HOST).is_some_and(|host| !host.to_str().is_ok_and(is_loopback));
    let is_allowed = |origin: &[u8]| {
        let mut allowed = shared.config.access.origins.iter().map(|allowed| allowed.trim_end_matches('/'));
        request.uri().path() == "/ws" && allowed.any(|allowed| allowed.as_bytes().eq_ignore_ascii_case(origin))
    };
    headers.get_all(ORIGIN).iter().any(|origin| !is_allowed(origin.as_bytes()))
        || (!shared.config.is_exposed() && is_rebound())
}

async fn health(State(shared): Server) -> (StatusCode, &'static str) {
    if shared.draining.load(Relaxed) {
        (StatusCode::SERVICE_UNAVAILABLE, "draining\n")
    } else {
        (StatusCode::OK, "ok\n")
    }
}

async fn join(State(shared): Server, Extension(visitor): Extension<Visitor>, body: Body) -> Result<Response, Refused> {
    let request = read_request(&shared, body).await?;
    let joined = tokio::task::spawn_blocking(move || admission::join(&shared, request, visitor.address)).await;
    let Ok(joined) = joined else { return Ok(StatusCode::INTERNAL_SERVER_ERROR.into_response()) };
    Ok(Json(joined?).into_response())
}

async fn pack(State(shared): Server, body: Body) -> Result<Response, Refused> {
    shared.admission.authorize(&shared, &read_request(&shared, body).await?)?;
    Ok(shared.admission.catalog.bundle().clone().into_response())
}

async fn metrics(State(shared): Server, headers: HeaderMap) -> Result<Response, Refused> {
    check_admin(&shared, &headers)?;
    let format = [(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")];
    Ok((format, shared.metrics.render(shared.admission.census())).into_response())
}

async fn rooms(State(shared): Server, headers: HeaderMap) -> Result<Response, Refused> {
    check_admin(&shared, &headers)?;
    Ok(Json(serde_json::json!({ "rooms": shared.admission.listings() })).into_response())
}

fn check_admin(shared: &Shared, headers: &HeaderMap) -> Result<(), Refusal> {
    let given = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let given = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| Secret::from(token));
    let allowed = match &shared.config.access.admin_token {
        Some(token) => given.as_ref() == Some(token),
        None => !shared.config.is_exposed(),
    };
    allowed
        .then_some(())
        .ok_or_else(|| Reason::Unauthorized.because("this needs the admin token (--admin-token) as a bearer token"))
}

/// An empty body asks for the defaults.
async fn read_request(shared: &Shared, body: Body) -> Result<JoinRequest, Refusal> {
    let bad = |why: String| Reason::BadRequest.because(why);
    let bytes = tokio::time::timeout(shared.config.limits.request, to_bytes(body, MAX_BODY_BYTES)).await;
    let bytes = bytes.map_err(|_| bad("the request took too long to arrive".into()))?;
    let bytes = bytes.map_err(|_| bad(format!("the request is cut short, or above {MAX_BODY_BYTES} bytes")))?;
    match bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii() {
        [] => Ok(JoinRequest::default()),
        json => {
            serde_json::from_slice(json).map_err(|error| bad(printable(&format!("the request is malformed: {error}"))))
        }
    }
}
