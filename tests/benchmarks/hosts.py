"""Whether the other hosts keep their calls per CPU second on long plans and large teams."""

from common import generated, show
from flow_state import rate

LIMITS = {  # raised, so that the largest plan fits
    "captain": {"members": 160},
    "claude-code": {},
    "flow-state": {"tasks": 2560},
    "synapse": {},
}


def main():
    for host, limits in LIMITS.items():
        for shape, chained in (("independent", False), ("a chain of", True)):
            target = ""
            for jobs, members in ((256, 16), (2560, 160)):
                speed = rate([generated(jobs, members, chained=chained, host=host, limits=limits)])
                what = f"{host}: {shape} {jobs} jobs, {members} members"
                show(what, f"{speed:,.0f} calls/s", target)
                target = f"at least half of {speed:,.0f}"


if __name__ == "__main__":
    main()
