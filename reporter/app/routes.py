"""The page's addresses. Every form is posted and then redirected, so a reload or Back repeats nothing."""

import json
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any

import flask
from flask import Flask, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct, field

from reporter import limits
from reporter.app import choices, reports
from reporter.app.draft import Draft
from reporter.app.jobs import Job, Workers
from reporter.options import DECLARED, GROUPS, N_, flag
from reporter.output.escaping import printable
from reporter.output.view import TASKS
from reporter.reading.plan import Answer
from reporter.shell import typed
from reporter.wording import Language

LANGUAGES = {"en": "English", "ja": "日本語"}
SAMPLES = {
    N_("Customer churn"): ["churn.csv"],
    N_("Computing jobs"): ["jobs/truth.csv", "jobs/logistic.csv", "jobs/forest.csv", "jobs/boosted.csv"],
    N_("House prices"): ["houses.csv"],
    N_("Tourism forecasts"): ["visits/forecasts.csv"],
}
DOWNLOADS = {"pdf": "PDF", "docx": "Word", "html": "HTML", "xlsx": "Excel"}
PATIENCE = 0.7  # seconds that a request waits for a job, before it shows the progress
POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; font-src 'self'; connect-src 'self'; frame-src 'self'; "
    "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
REPORT_POLICY = "sandbox allow-scripts allow-modals; frame-ancestors 'self'"  # the report has its own besides

pages = flask.Blueprint("pages", __name__)


class State(Struct):
    folder: Path
    workers: Workers
    stop: Callable[[], None]
    drafts: dict[str, Draft] = field(default_factory=dict)
    lang: str | None = None


def make_app(folder: Path, workers: Workers, stop: Callable[[], None]) -> Flask:
    templates = str(files("reporter.templates"))
    app = Flask(__name__, template_folder=templates, static_folder=templates, static_url_path="/static")
    # A wide file has two fields for each column.
    app.config.update(
        MAX_FORM_PARTS=10 * limits.COLUMNS, MAX_FORM_MEMORY_SIZE=1 << 26, STATE=State(folder, workers, stop)
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters |= {"printable": printable, "json": json.dumps, "pairs": _pairs}
    app.jinja_env.globals |= {"DECLARED": DECLARED, "GROUPS": GROUPS, "flag": flag, "form": choices, "limits": limits}
    app.jinja_env.globals |= {"LANGUAGES": LANGUAGES, "SAMPLES": SAMPLES, "DOWNLOADS": DOWNLOADS, "TASKS": TASKS}
    app.jinja_env.globals["program"] = None if shutil.which("reporter") else typed([sys.executable, "-m", "reporter"])
    app.register_blueprint(pages)
    return app


def _pairs(values: Iterable[str], text: Callable[[str], str] = str) -> list[tuple[str, str]]:
    return [(value, text(value)) for value in values]


def _state() -> State:
    return flask.current_app.config["STATE"]


def _lang() -> str:
    return _state().lang or request.accept_languages.best_match(list(LANGUAGES), "en")


def _draft(key: str) -> Draft:
    return _state().drafts.get(key) or abort(404)


def _made(key: str, number: str) -> reports.FinishedReport:
    return next((each for each in _draft(key).made if each.folder.name == number), None) or abort(404)


def _answer(text: str) -> Answer:
    try:
        answer = tuple((str(option), str(value)) for option, value in json.loads(text))
    except (ValueError, TypeError):
        abort(400)
    return answer if all(choices.option_of(option) in choices.OFFERED for option, _ in answer) else abort(400)


@pages.app_context_processor
def _language() -> dict[str, Any]:
    _ = Language(_lang())
    return {"_": _, "label": lambda option: _(choices.label(option))}


@pages.after_app_request
def _private(response: flask.Response) -> flask.Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers.update({"Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"})
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response


@pages.get("/")
def start() -> ResponseReturnValue:
    """Each visit, and so each tab, gets a draft of its own."""
    state, key = _state(), secrets.token_hex(4)
    state.drafts[key] = Draft(state.folder / key, state.workers)
    return redirect(url_for(".show", key=key))


@pages.get("/<key>/")
def show(key: str) -> ResponseReturnValue:
    draft = _draft(key)
    if job := draft.job:
        job.done.wait(PATIENCE)
    with draft.lock:
        draft.collect()
        if draft.is_report_new:
            draft.is_report_new = False
            return redirect(url_for(".report", key=key, number=draft.made[-1].folder.name))
        metrics = [(name, Language(_lang()).tell(title)) for name, title in draft.reading.metrics.items()]
        return render_template(
            "app/draft.html", key=key, draft=draft, reading=draft.shown, job=draft.job, metrics=metrics
        )


@pages.post("/<key>/")
def change(key: str) -> ResponseReturnValue:
    """`do` is the button that was pressed."""
    draft, (action, _, subject) = _draft(key), request.form.get("do", "").partition(":")
    with draft.lock:
        draft.fill({name: texts for name, texts in request.form.lists() if ":" in name})
        if action == "save":
            return "", 204
        for upload in (each for each in request.files.getlist("files") if each.filename):
            draft.add(upload.filename or "", upload.stream)
        for name in SAMPLES.get(subject, []) if action == "sample" else []:
            with files("reporter.samples").joinpath(name).open("rb") as content:
                draft.add(name, content)
        match action:
            case "remove":
                draft.remove(subject)
            case "answer":
                draft.answer(_answer(subject))
            case "undo":
                draft.undo(_answer(subject))
        match action:
            case "make":
                draft.make(_lang())
            case "cancel":
                draft.cancel()
                draft.is_cancelled = True
            case _:
                draft.read()
    return redirect(url_for(".show", key=key), 303)


@pages.get("/<key>/<number>/")
def report(key: str, number: str) -> ResponseReturnValue:
    draft, made = _draft(key), _made(key, number)
    if job := draft.renders.get(number):
        job.done.wait(PATIENCE)
    ready = failure = None
    with draft.lock:
        if (job := draft.renders.get(number)) and job.done.is_set():
            outcome, job = draft.renders.pop(number).outcome, None
            ready, failure = (outcome.suffix[1:], None) if isinstance(outcome, Path) else (None, outcome)
    return render_template("app/made.html", key=key, number=number, made=made, job=job, ready=ready, failure=failure)


@pages.post("/<key>/<number>/")
def render(key: str, number: str) -> ResponseReturnValue:
    """Any button ends the download that is being made, and all but Cancel start another."""
    draft = _draft(key)
    folder = _made(key, number).folder
    suffix = request.form.get("do")
    with draft.lock:
        if job := draft.renders.pop(number, None):
            job.cancel()
        if suffix in DOWNLOADS:
            paths = folder / "report.json", folder / f"report.{suffix}"
            draft.renders[number] = Job(_state().workers, folder, reports.render, *paths)
    return redirect(url_for(".report", key=key, number=number), 303)


@pages.get("/<key>/<number>/report.<suffix>")
def download(key: str, number: str, suffix: str) -> ResponseReturnValue:
    folder = _made(key, number).folder
    is_shown = suffix == "html" and "show" in request.args
    response = flask.send_from_directory(folder, f"report.{suffix}", as_attachment=not is_shown)
    response.headers["Content-Security-Policy"] = REPORT_POLICY if is_shown else POLICY
    return response


@pages.post("/<key>/language")
def language(key: str) -> ResponseReturnValue:
    _state().lang = request.form["lang"] if request.form["lang"] in LANGUAGES else None
    number = request.form.get("number")
    return redirect(url_for(".report", key=key, number=number) if number else url_for(".show", key=key), 303)


@pages.post("/stop")
def stop() -> ResponseReturnValue:
    response = flask.make_response(render_template("app/stopped.html"))
    response.call_on_close(_state().stop)
    return response
