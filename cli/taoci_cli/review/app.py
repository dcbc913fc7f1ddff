"""The Flask application: the HTTP routes that the page's scripts call."""

import json
import mimetypes
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from flask import Flask, Response, abort, request
from werkzeug.exceptions import BadRequest, HTTPException

import taoci
from taoci_cli.review.concordance import Concordance
from taoci_cli.review.details import SCAN_SECONDS, details, examples
from taoci_cli.review.glossaries import Glossaries
from taoci_cli.review.guard import guard
from taoci_cli.review.loader import Loader
from taoci_cli.review.problems import Problem, problem_of, refused_as
from taoci_cli.review.shared_state import Answer
from taoci_cli.review.tables import Table
from taoci_cli.review.view import batches_between, view_of
from taoci_cli.terminal import as_options, plain

_LARGEST_UPLOAD = 256 << 20
_SEARCHES_KEPT = 4

# Windows' registry may call scripts plain text, which browsers refuse to run.
mimetypes.add_type("text/javascript", ".js")


def create_app(loader: Loader, glossaries: Glossaries, start: dict[str, Any], token: str) -> Flask:
    """`start` holds the controls' first values, where the command line gave any."""
    index, shared = loader.index, loader.shared
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_UPLOAD
    guard(app, token)
    _explain_failures(app)
    store = Path(index.path).absolute()
    fixed = {
        "name": plain(store.resolve().name),
        "start": {"min_score": taoci.DEFAULT_MIN_SCORE} | start,
        "kinds": taoci.KINDS,
        "likeness_min_score": taoci.LIKENESS_MIN_SCORE,
        "largest_upload": _LARGEST_UPLOAD,
        "formats": [(name, _file_name(name)) for name in taoci.FORMATS],
    }

    def table_on_show() -> Table:
        if table := shared.table_of(request.args.get("list", "")):
            return table
        raise Problem("listGone", 410)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/state")
    def state() -> Answer:
        info, name = index.info(), request.args.get("list", "")
        text = {"characters": info.characters, "batches": [batch.name for batch in info.batches]}
        changing = loader.state(info, name) | shared.state(name)
        return fixed | text | changing | {"glossaries": glossaries.describe()}

    @app.post("/api/list")
    def open_list() -> Answer:
        match request.get_json():
            case {"view": dict(values), "near": list(near), "replaces": str(replaces)}:
                ends = values.get("batches")
                batch = batches_between([each.name for each in index.info().batches], *ends) if ends else ()
                view = view_of(values, loader.edges, batch)
                known = glossaries.words(view.options.get("known", ()))
                if answer := shared.open(view, known, list(map(str, near)), replaces):
                    return answer | {"command": view.command(str(store))}
                loader.ask_for(view.scope, view.sort)
                return {"loading": True, "progress": loader.relay.fraction}
        raise BadRequest("Send a view, the words to open it near, and the list that it replaces.")

    @app.post("/api/reorder")
    def reorder() -> Answer:
        return shared.reorder(request.args["list"], _number("after"), request.args.get("replaces", ""))

    @app.get("/api/rows")
    def rows() -> Answer:
        return shared.page(request.args["list"], _number("page"))

    @app.get("/api/place")
    def place() -> Answer:
        return shared.find(request.args["list"], taoci.fold(request.args["word"]))

    @app.get("/api/plot")
    def plot() -> Answer:
        return shared.plot(request.args["list"])

    @app.get("/api/details")
    def string_details() -> Answer:
        table = table_on_show()
        return shared.reviewed(details(table.source, request.args["string"], loader.edges or "distinct"))

    @app.get("/api/examples")
    def string_examples() -> Answer:
        return examples(index, request.args["string"], table_on_show().scope.batch, _choice("scan", SCAN_SECONDS))

    @lru_cache(_SEARCHES_KEPT)
    def search_for(string: str, batch: tuple[str, ...], _search_id: str | None) -> Concordance:
        """The page gives each search a new id, so it never resumes one that failed or that read older text."""
        with refused_as("notAWord", string=string):
            return Concordance(index, string, batch)

    @app.get("/api/concordance")
    def concordance() -> Answer:
        search = search_for(request.args["string"], table_on_show().scope.batch, request.args.get("search"))
        return search.lines(_number("start"), _number("end"))

    @app.get("/api/forms")
    def forms() -> Answer:
        table, words = table_on_show(), np.array([request.args["string"]])
        # Forms need current scores, and only the user starts a rescoring.
        return {"forms": () if table.is_stale(index.info()) else table.glossary.column("forms", words)[0]}

    @app.get("/api/timeline")
    def timeline() -> Answer:
        with refused_as("notAWord", string=request.args["string"]):
            rows = index.timeline(request.args["string"])
        return {"rows": [row._asdict() for row in rows], "in_time_order": rows.in_time_order}

    @app.post("/api/decision")
    def decide() -> Answer:
        """Accept, reject or clear one word or a range, or correct its kind."""
        match body := request.get_json():
            case {"word": str(word)}:
                words, spared = [word], 0
            case {"list": str(name), "ends": [str(word), str()] as ends}:
                words, spared = shared.words_between(name, ends, body.get("decision"))
            case _:
                raise BadRequest("Send a word, or the ends of a range.")
        with refused_as("notAWord", string=word):
            match body:
                case {"decision": "accepted" | "rejected" | None as decision}:
                    return shared.decide(words, decision) | {"spared": spared}
                case {"kind": kind} if kind in (*taoci.KINDS, None):
                    return shared.correct(words, kind)
        raise BadRequest("Send a decision of accepted, rejected or null, or a kind.")

    @app.post("/api/undo")
    def undo() -> Answer:
        return shared.steps.undo(request.args["step"])

    @app.post("/api/rescore")
    def rescore() -> Answer:
        loader.rescore(request.args.get("list", ""))
        return {}

    @app.post("/api/glossaries")
    def add_glossary() -> Answer:
        with _upload(index) as file:
            return {"path": glossaries.add(file)}

    @app.delete("/api/glossaries")
    def remove_glossary() -> Answer:
        return {"step": shared.steps.add(*glossaries.remove(request.args["path"]))}

    @app.get("/api/accepted")
    def download() -> Response:
        format = _choice("format", taoci.FORMATS)
        words = index.words(accepted=True, edges=loader.edges, allow_stale=not index.info().scores_current)
        with loader.relay.notices() as notices:
            data = b"".join(words.render(format, name=f"accepted-{format}", to_file=True))
        return _attachment(data, _file_name(format), notices)

    @app.get("/api/decisions")
    def export_decisions() -> Response:
        return _attachment(index.decisions.export_bytes(), "decisions.tsv", [])

    @app.post("/api/decisions")
    def import_decisions() -> Answer:
        with _upload(index) as file:
            try:
                imported = index.decisions.import_file(file, replace=request.args.get("replace") == "true")
                return imported._asdict() | shared.undoable(imported.step)
            except taoci.InputError as error:
                if line := re.search(r", line (\d+)", str(error)):
                    raise Problem("badDecision", 400, str(error), name=file.name, line=line[1]) from error
                raise Problem("badDecisions", 400, str(error), name=file.name) from error

    return app


def _explain_failures(app: Flask) -> None:
    @app.errorhandler(Exception)
    def failed(error: Exception) -> tuple[Answer, int]:
        if isinstance(error, HTTPException):
            kind = {401: "noToken", 413: "largeFile", 500: "failed"}.get(error.code or 500, "refused")
            error = Problem(kind, error.code or 500, error.description or "", megabytes=_LARGEST_UPLOAD >> 20)
        elif not isinstance(error, Problem | taoci.TaociError | OSError):
            app.logger.exception("A request failed.")
        problem = problem_of(error)
        return problem.as_dict(), problem.status


def _number(name: str) -> int:
    return max(request.args.get(name, 0, int), 0)


def _choice(name: str, choices: Collection[str]) -> str:
    """A parameter's value; by default, the first choice."""
    value = request.args.get(name, next(iter(choices)))
    if value not in choices:
        abort(400, f"{name} must be one of {', '.join(choices)}.")
    return value


def _file_name(format: str) -> str:
    return f"accepted-{format}{taoci.FORMATS[format].suffix}"


def _attachment(data: bytes, name: str, notices: list[str]) -> Response:
    headers = {
        "Content-Disposition": f"attachment; filename={name}",
        "X-Taoci-Notices": json.dumps(list(map(as_options, notices))),
    }
    return Response(data, mimetype="application/octet-stream", headers=headers)


@contextmanager
def _upload(index: taoci.Index) -> Iterator[Path]:
    """The uploaded file, saved in scratch space for the engine to read, under its name without unsafe characters."""
    upload = request.files["file"]
    name = re.sub(r"[^\w .()（）-]", "_", re.split(r"[/\\]", upload.filename or "")[-1])[-60:].strip(". ") or "file"
    with index.work() as work:
        file = work.scratch() / name
        upload.save(file)
        try:
            yield file
        except Problem as problem:
            problem.detail = problem.detail.replace(str(file), name)
            raise
