"""Real inputs whose summaries are read blind. No model was trained on any of them.

The validation inputs guide changes and fit the check. The test inputs give the final figure.
"""

import csv
import gzip
import json
import os
from pathlib import Path

from centrosum.corpora import load_benchmark, sentences_of
from centrosum.corpora.labelled import read_labelled

DATA = Path(os.environ.get("CENTROSUM_DATA", "."))


def labelled(name, group):
    groups = read_labelled(DATA / "themes" / f"{name}.jsonl")
    return [text for each in groups if group in each.id for text in each.documents]


def export(name, column="text", keep=lambda row: True):
    with gzip.open(DATA / "real" / f"{name}.csv.gz", "rt", encoding="utf-8", newline="") as file:
        return [row[column] for row in csv.DictReader(file) if row[column].strip() and keep(row)]


def answers(name):
    with gzip.open(DATA / "text" / f"{name}.jsonl.gz") as lines:
        return [json.loads(line)["text"] for line in lines]


def opinosis(split, *marks):
    topics = (t for t in load_benchmark("opinosis", split) if any(m in t.id for m in marks))
    return [sentence for topic in topics for sentence in sentences_of(topic)]


def hotel_reviews():
    return [text for topic in load_benchmark(DATA / "space.jsonl")[:2] for text in topic.documents]


# What each input is, as its readers are told, and its records.
INPUTS = {
    "validation": {
        "app": (
            "one- and two-star reviews of an accounting app",
            lambda: export("app-reviews", "review", lambda row: int(row["stars"]) <= 2),
        ),
        "r-least": ("what people like least about R", lambda: export("rsurvey")),
        "vehicles": ("complaints to a vehicle safety agency", lambda: export("nhtsa")[:600]),
        "hotels": ("reviews of two hotels", hotel_reviews),
        "patients-a": ("patients on what could be better", lambda: labelled("nhs", "improve-a")),
        "patients-why": ("patients on why they gave their score", lambda: labelled("nhs", "why-a")),
        "airline-a": ("complaints tweeted to an airline", lambda: labelled("airline", "United")),
        "courses-a": ("sentences of course reviews", lambda: labelled("oats", "coursera-small")),
        "bank-a": ("customers' messages to a bank", lambda: labelled("banking77", "banking-0")),
        "assistant": ("requests to a travel assistant", lambda: labelled("clinc", "travel")),
        "lounges": ("reviews of airport lounges", lambda: export("lounges")),
        "credit": ("complaints about credit cards and reports", lambda: export("cfpb")),
        "r-best": ("what people like best about R", lambda: export("rsurvey", "like_best")),
        "telemetry": ("users' wishes for a monitoring toolkit", lambda: answers("opentelemetry")),
        "contributors": ("contributors on an open-source project", lambda: answers("kubernetes")),
    },
    "test": {
        "patients-good": ("patients on what was good", lambda: labelled("nhs", "good-b")),
        "patients-c": ("patients on what could be better", lambda: labelled("nhs", "improve-b")),
        "airline-c": ("complaints tweeted to an airline", lambda: labelled("airline", "Southwest")),
        "guests": ("sentences of hotel reviews", lambda: labelled("oats", "hotel-small")),
        "bank-c": ("customers' messages to a bank", lambda: labelled("banking77", "banking-5")),
        "drivers": ("requests to a driver's assistant", lambda: labelled("clinc", "auto_and")),
        "debate": ("arguments on regulating social media", lambda: labelled("argkp", "Social")),
        "cars": ("sentences of car reviews", lambda: opinosis("test", "camry", "accord")),
        "satnav": ("sentences of satnav reviews", lambda: opinosis("test", "garmin")),
        "computers": (
            "sentences of netbook reviews",
            lambda: opinosis("test", "netbook", "windows"),
        ),
    },
}
