"""The `explorable` command. Its imports are lazy, so that each subcommand loads only what it needs."""

import gc
import io
import os
import signal
import sys
import time
from pathlib import Path
from typing import Any

import click

lazy from explorable.build import build as build_site
lazy from explorable.check.run import check as check_site
lazy from explorable.commands.export import Wanted, export_html, export_picture
lazy from explorable.commands.hosts import limits_passed, sizes_in
lazy from explorable.commands.new import new_site
lazy from explorable.commands.pictures import FORMATS
lazy from explorable.commands.plan import plan as plan_site
lazy from explorable.commands.serve import serve as serve_site
lazy from explorable.commands.show import show as show_frame
lazy from explorable.commands.summary import summary
lazy from explorable.errors import SiteError
lazy from explorable.units import counted, duration, size

FOLDER = click.Path(file_okay=False, path_type=Path)


def _change_folder(context: click.Context, parameter: click.Parameter, folder: Path | None) -> None:
    if folder:
        os.chdir(folder)


def _spellings(context: click.Context, parameter: click.Parameter, settings: tuple[str, ...]) -> dict[str, str]:
    if wrong := [setting for setting in settings if "=" not in setting]:
        raise click.UsageError(f"write CONTROL=VALUE, not '{wrong[0]}'")
    return dict(setting.partition("=")[::2] for setting in settings)


settings_argument = click.argument("spellings", metavar="[CONTROL=VALUE]...", nargs=-1, callback=_spellings)
in_site = click.option(
    "-C",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    callback=_change_folder,
    expose_value=False,
    is_eager=True,
    help="Run in this site's folder.",
)
out_option = click.option("--out", metavar="DIR", type=FOLDER, help="The built site.  [default: dist]")
jobs_option = click.option(
    "--jobs", "-j", metavar="N", type=click.IntRange(min=1), help="Workers.  [default: all cores]"
)


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe has no arrow, and no author's Greek
            sys.stdout.reconfigure(errors="backslashreplace")
        gc.set_threshold(100_000)  # a build makes many objects and few cycles
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it cleans up as Ctrl-C does
        try:
            return super().invoke(context)
        except SiteError as error:
            count = len(error.mistakes)
            click.echo(f"{error}" + f"\n\n{count} mistakes." * (count > 1), err=True)
        except BrokenPipeError:
            raise
        except OSError as error:
            click.echo(f"{error.filename or 'cannot go on'}: {error.strerror or error}", err=True)
        except KeyboardInterrupt:
            click.echo("Interrupted. Finished work is kept.", err=True)
            sys.exit(130)
        sys.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="explorable")
@in_site
def main() -> None:
    """Build explorable explanations whose every frame is computed ahead of time."""


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@in_site
def new(folder: Path) -> None:
    """Write a small site that builds."""
    new_site(folder)
    click.echo(f"Wrote a site in {folder}. To see it:\n\n    explorable serve -C {folder}")


@main.command()
@in_site
@out_option
@jobs_option
@click.option("--no-cache", is_flag=True, help="Compute everything again, and leave the cache as it is.")
@click.option("--dask", metavar="ADDRESS", help="Sweep on the Dask cluster whose scheduler is here.")
def build(out: Path | None, jobs: int | None, no_cache: bool, dask: str | None) -> None:
    """Sweep every setting and write the site."""
    started = time.monotonic()
    built = build_site(Path(), out, jobs, not no_cache, dask)
    catalog = built.figures.catalog
    click.echo(summary(built))
    work = f"{counted(catalog.runs, 'step run')}, {counted(catalog.claims, 'claim')} upheld"
    if notes := limits_passed(sizes_in(out or Path("dist"), built.outputs)):
        click.echo("\n" + "\n".join(notes))
    click.echo(f"\nBuilt {out or 'dist'} in {duration(time.monotonic() - started)}: {work}.")


@main.command()
@in_site
@jobs_option
@click.option(
    "--port", "-p", default=8000, type=click.IntRange(0, 65535), show_default=True, help="0 picks a free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
def serve(jobs: int | None, port: int, host: str) -> None:
    """Build, serve, and rebuild on every save."""
    serve_site(Path(), host, port, jobs)


@main.command()
@in_site
@jobs_option
@click.option("--no-trial", is_flag=True, help="Do not time one run of the steps that have never run.")
def plan(jobs: int | None, no_trial: bool) -> None:
    """Show what a build would cost, and why."""
    click.echo(plan_site(Path(), jobs, not no_trial))


@main.command()
@in_site
@out_option
@jobs_option
@click.option(
    "--json",
    "report_file",
    metavar="FILE",
    is_flag=False,
    flag_value="-",
    help="Write the report as JSON; - prints it.",
)
@click.option("--keep", is_flag=True, help="Replace the cache with what is computed, for a build that follows.")
def check(out: Path | None, jobs: int | None, report_file: str | None, keep: bool) -> None:
    """Recompute without the cache and compare with the built site."""
    report = check_site(Path(), out, jobs, Path(report_file) if report_file and report_file != "-" else None, keep)
    if report_file:
        with click.open_file(report_file, "wb") as file:
            file.write(report.to_json())
    click.echo(report, err=report_file == "-")
    sys.exit(1 if report.findings else 0)


@main.command()
@click.argument("figure")
@settings_argument
@in_site
@out_option
def show(figure: str, spellings: dict[str, str], out: Path | None) -> None:
    """Print one frame of the built site as JSON."""
    click.echo(show_frame(out or Path("dist"), figure, spellings))


@main.command()
@click.argument("target", metavar="NOTEBOOK_PAGE_OR_FIGURE")
@settings_argument
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Its extension chooses the format: .html, .svg, .png or .pdf.",
)
@click.option("--width", metavar="PX", type=click.IntRange(240, 4000), help="Of a picture.  [default: 860]")
@click.option("--no-readouts", is_flag=True, help="Leave the readouts out of a picture.")
@click.option(
    "--max-frames", metavar="N", type=click.IntRange(min=1), help="For each `interact`.  [default: the site's, or 500]"
)
@in_site
@jobs_option
def export(
    target: str,
    spellings: dict[str, str],
    output: Path,
    width: int | None,
    no_readouts: bool,
    max_frames: int | None,
    jobs: int | None,
) -> None:
    """Write a notebook, a page or a figure as one HTML file, or one frame as SVG, PNG or PDF."""
    extension, shown = output.suffix.lower(), ""
    if extension in FORMATS:
        shown = f" at {export_picture(Path(), target, output, jobs, Wanted(spellings, width, not no_readouts))}"
    elif extension not in (".html", ".htm"):
        raise click.UsageError(f"cannot write '{output}': its name must end in .html, .svg, .png or .pdf")
    elif spellings or width or no_readouts:
        hint = "To open an HTML file at a setting, add ?module.control=value to its address."
        raise click.UsageError(f"CONTROL=VALUE, --width and --no-readouts are for .svg, .png and .pdf. {hint}")
    elif notes := export_html(Path(), target, output, jobs, max_frames):
        click.echo(f"{notes}\n")
    click.echo(f"Wrote {output} ({size(output.stat().st_size)}){shown}.")
