"""The posterior detector's settings."""

from ginsd.detection.parameters import Parameter

# Times and rates are in the unit of the observation's numbers, or in days for dates.
PARAMETERS: dict[str, Parameter] = {
    "model": Parameter(
        "auto",
        "auto: infer the delays; ic: one try, a step after hearing; si: a try at every step; "
        "sir: tell at `rate` until recovery",
        choices=("auto", "ic", "si", "sir"),
    ),
    "p": Parameter(None, "chance that a node tells a neighbour (under si, at each step)", high=1),
    "sources": Parameter(None, "how many sources there are", low=1, whole=True),
    "source_share": Parameter(None, "chance that a node is a source when the rumor begins", high=1),
    "steps": Parameter(
        None, "steps from the rumor's start to the snapshot", low=1, high=1000, whole=True
    ),
    "lag": Parameter(
        None, "typical time from hearing to the record; 0 if times are exact", high=1e30
    ),
    "time_noise": Parameter(
        None, "standard deviation of an error in the times, either way", low=1e-6, high=1e30
    ),
    "rate": Parameter(None, "sir: the rate of telling each neighbour", low=1e-30, high=1e30),
    "recovery": Parameter(None, "the rate at which those who heard stop telling", high=1e30),
    "duration": Parameter(None, "time from the start to the snapshot", low=1e-30, high=1e30),
    "tolerance": Parameter(0.01, "work stops once the answer is settled to this share", high=1),
    "effort": Parameter(1.0, "scales the limits on sweeps and work", low=0.1, high=1000),
    "seed": Parameter(0, "of the sampler"),
    "threads": Parameter(None, "for the sampler's chains; all cores if unset", low=1, whole=True),
}
