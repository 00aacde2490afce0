"""`clir-topics fuse`."""

from typing import Any

import click

from clir_topics.cli import options


@click.command("fuse", cls=options.ListCommand)
@click.argument("runs", nargs=-1, required=True, type=options.PATH, metavar="RUN...")
@click.option("--output", required=True, type=options.PATH, metavar="RUN", help="The fused run.")
@click.option(
    "--method",
    default="rrf",
    help="By rank: rrf (reciprocal rank fusion), isr, bordafuse. By score: sum, wsum, mnz, anz, max, med, min.",
)
@click.option("--rrf-k", type=int, help="The constant that rrf adds to each rank. [default: 60]")
@click.option("--norm", help="For the methods by score: min-max, sum, max, rank or none. [default: min-max]")
@click.option("--weights", type=float, multiple=True, metavar="W ...", help="For wsum: one weight for each run.")
@click.option("--depth", type=int, help="Use only each run's first hits. [default: all]")
@click.option("--hits", type=int, default=1000, help="Hits to keep for each topic.")
@click.option("--run-tag", help="The run's last column. [default: the method]")
@options.replaces
def command(weights: tuple[float, ...], **settings: Any) -> None:
    """Merge runs, ours or any system's, into one."""
    from clir_topics.evaluation import fuse

    fuse(weights=weights or None, **settings)
