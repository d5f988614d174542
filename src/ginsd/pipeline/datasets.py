"""The graphs that can be named in `datasets` without being defined."""

from dataclasses import dataclass

from ginsd.pipeline.downloads import PublishedFile

_SNAP = "https://snap.stanford.edu/data"
_GITHUB = "https://raw.githubusercontent.com"
_MUSAE = f"{_GITHUB}/benedekrozemberczki/MUSAE/5f901232957b6c9985d750aac48cda39a4b24285/input/edges"
_SINGLE_SOURCE = (
    f"{_GITHUB}/nasdas-dev/temporal-gnn-source-detection/"
    "3a208d478731f3a971553da6b196e48818d20fe5/gnn/static_source_detection_gnn/nwk"
)


@dataclass(frozen=True)
class Dataset:
    """A published file, a graph that NetworkX ships, or else a generated one."""

    nodes: int
    edges: int  # approximate for a generated graph
    credit: str
    file: PublishedFile | None = None
    networkx: str | None = None
    directed: bool = False


def _from_benchmark(name: str, nodes: int, edges: int, sha256: str) -> Dataset:
    """Their paper credits each graph's collectors."""
    file = PublishedFile(f"{name}.csv", (f"{_SINGLE_SOURCE}/{name}.csv",), sha256)
    return Dataset(nodes, edges, "as in Sterchi, Brack and Hilfiker 2025", file)


DATASETS = {
    "football": Dataset(
        115,
        613,
        "Girvan and Newman 2002",
        PublishedFile(
            "football.gml",
            (
                "https://websites.umich.edu/~mejn/netdata/football.zip",
                f"{_GITHUB}/zhiyzuo/python-modularity-maximization/"
                "488c02631a261dc366e385412084457534d7d8e0/data/football.gml",
            ),
            "48bc58e19bf674cc9064e60fe7128f0b95a908e684fed575178f1388ac34e949",
            "football.gml",
        ),
    ),
    "jazz": Dataset(
        198,
        2742,
        "Gleiser and Danon 2003",
        PublishedFile(
            "jazz.zip",
            (
                "https://deim.urv.cat/~alexandre.arenas/data/xarxes/jazz.zip",
                f"{_GITHUB}/pushkal00/SMA-Assignment/"
                "07eaac4e3b0b350e6fea7a014ac854c123d1cdf3/jazz.zip",
            ),
            "0b84202dd2e9a3dd06b3ccfbe027e0c7c28f5dc3e46237b034cce4a7c9b2f548",
            "jazz.net",
        ),
    ),
    "facebook": Dataset(
        4039,
        88_234,
        "McAuley and Leskovec 2012",
        PublishedFile(
            "facebook_combined.txt.gz",
            (
                f"{_SNAP}/facebook_combined.txt.gz",
                f"{_GITHUB}/chengyu163/CRC/"
                "dcdcd87d31a1b12d134da3ad06ffbd639e138981/facebook_combined.txt",
            ),
            "f41c026ed8af3cc3359f1ca5573d0605fb09ae0eefa34544b820fd8c6e2ef296",
        ),
    ),
    "twitch-es": Dataset(
        4648,
        59_382,
        "Rozemberczki, Allen and Sarkar 2019",
        PublishedFile(
            "musae_ES_edges.csv.gz",
            (f"{_SNAP}/twitch.zip", f"{_MUSAE}/ES_edges.csv"),
            "17801d2cc45fc4909a431ce7a190c0565d4af87b0548ca7705cf2bef7da4c884",
            "twitch/ES/musae_ES_edges.csv",
        ),
    ),
    "lastfm": Dataset(
        7624,
        27_806,
        "Rozemberczki and Sarkar 2020",
        PublishedFile(
            "lastfm_asia_edges.csv",
            (
                f"{_SNAP}/lastfm_asia.zip",
                f"{_GITHUB}/benedekrozemberczki/datasets/"
                "8ac937178d60da00e56c9ba7b1d672dca31877b2/lasftm_asia/lastfm_asia_edges.csv",
            ),
            "548eacff61bff564ab5007831fa4a7a30e1a3956075ffd24e43310ed33555842",
            "lasftm_asia/lastfm_asia_edges.csv",  # misspelt so in the archive
        ),
    ),
    "enron": Dataset(
        36_692,
        183_831,
        "Klimt and Yang 2004; Leskovec et al. 2009",
        PublishedFile(
            "email-Enron.txt.gz",
            (
                f"{_SNAP}/email-Enron.txt.gz",
                f"{_GITHUB}/jongwook/graphdb-benchmarks/"
                "68f79fe30d1bffb32998a19864a1b2ff66c0d117/data/email-Enron.txt.gz",
            ),
            "ea392d7a4cc24e0d43c16b078939e92aeb2950b6bbb14605dd31856a27273a82",
        ),
    ),
    "github": Dataset(
        37_700,
        289_003,
        "Rozemberczki, Allen and Sarkar 2019",
        PublishedFile(
            "musae_git_edges.csv.gz",
            (f"{_SNAP}/git_web_ml.zip", f"{_MUSAE}/git_edges.csv"),
            "34c57382246949d1b3b7fa641a8532672001ecae8e9558f0b3c113cc035bd781",
            "git_web_ml/musae_git_edges.csv",
        ),
    ),
    "dblp": Dataset(
        317_080,
        1_049_866,
        "Yang and Leskovec 2012",
        PublishedFile(
            "com-dblp.ungraph.txt.gz",
            (f"{_SNAP}/bigdata/communities/com-dblp.ungraph.txt.gz",),
            "ad025cd5933e163e3007e214b3554e0a99d735a3133d0a4e34fd001621219231",
        ),
    ),
    "wiki-vote": Dataset(
        7115,
        103_689,
        "Leskovec, Huttenlocher and Kleinberg 2010",
        PublishedFile(
            "wiki-Vote.txt.gz",
            (
                f"{_SNAP}/wiki-Vote.txt.gz",
                f"{_GITHUB}/networkit/networkit/"
                "17427915b5b8d39fdd602e5247cd96bb8138d79c/input/wiki-Vote.txt",
            ),
            "d2afbedf262126f820c6b3dd9f39a6d68e6f5ea839c0508297032ca77578b28a",
        ),
        directed=True,
    ),
    "karate-77": _from_benchmark(
        "karate", 34, 77, "0c980b21e3ab40c8c6f321d92a58a41f9f1c220557fa99693c4cc5952d6684d7"
    ),
    "iceland": _from_benchmark(
        "iceland", 75, 114, "4cfdff91240ce541af8cca5c0fbc8175dcb9fb6ed4b1d4ac541029b9a1d884bb"
    ),
    "dolphin": _from_benchmark(
        "dolphin", 62, 159, "0c48d8eec9edddf924adab3a181bc43427419409e127ebc647c4c944e82bb532"
    ),
    "fraternity": _from_benchmark(
        "fraternity", 58, 967, "e99190b79374dfcbdfe5a03596e244300883bc98860656f64b47d2f9cc91c2ac"
    ),
    "workplace": _from_benchmark(
        "workplace", 92, 755, "1c1d7c2de2e0e904793529387fe516b27ccd529a5ee1992b0372692cfba42365"
    ),
    "highschool2013": _from_benchmark(
        "highschool2013",
        327,
        5818,
        "3d55f78adaa5b5e115eebb25b3c5bbcaea7ace6059ae6c25f9d805e4f1c324ff",
    ),
    "karate": Dataset(34, 78, "Zachary 1977", networkx="karate_club_graph"),
    "les-miserables": Dataset(77, 254, "Knuth 1993", networkx="les_miserables_graph"),
    "synthetic-500": Dataset(500, 1650, "generated"),
    "synthetic-32k": Dataset(31_708, 105_000, "generated"),
    "synthetic-317k": Dataset(317_080, 1_050_000, "generated"),
}
