"""A node on which an instance runs for as long as it has a file in a folder. Put your own work in Host."""

import argparse
import fcntl
import json
import logging
import os
import re
import secrets
import signal
import socket
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from queue import Queue
from threading import Lock, Thread
from typing import Literal, NamedTuple, TypedDict, cast
from urllib.parse import quote, unquote

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, Producer, TopicPartition, murmur2
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

from berth_settings import KAFKA, POOL, PREFIX, REGISTRY, schema

log = logging.getLogger("host")
type Outcome = Literal["STARTED", "STOPPED", "FAILED", "STUCK", "INTERRUPTED"]


class Instance(NamedTuple):
    workload: str
    number: int


class Run(TypedDict):
    ocf: str | None
    command: list[str] | None


class Decision(TypedDict):
    """The fields that this host reads. Avro gives a later release's symbol as UNKNOWN."""

    action: Literal["UNKNOWN", "START", "STOP", "WAIT", "CLAIM"]
    reason: str
    generation: int | None
    run: Run | None
    fenceEpoch: int
    awaited: bool
    frozen: bool
    agent: str | None
    refusedEpoch: int


@dataclass(frozen=True)
class Orders:
    epoch: int
    claim: Decision
    by_instance: Mapping[Instance, Decision]


@dataclass(frozen=True)
class Report:
    agent: str
    epoch: int
    leaseMs: int
    confirms: bool = True
    capacity: dict[str, int] = field(default_factory=lambda: {"slots": 10_000})  # In thousandths.
    # Without a list, a host is taken to have command, ocf and migrate too.
    abilities: list[str] = field(default_factory=lambda: ["fence"])


@dataclass(frozen=True)
class Ack:
    workload: str
    instance: int
    generation: int
    outcome: Outcome
    cause: str | None = None
    hard: bool = False


class Copy(NamedTuple):
    generation: int
    fence_epoch: int


class Lease:
    """Counts from the sending of the last report that Kafka took, so it never ends later than the scheduler's."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self._epoch, self._end, self._lock = seconds, 0, float("-inf"), Lock()

    def epoch(self) -> int:
        """New at the start and each time that the lease runs out. Never 0."""
        with self._lock:
            if (now := time.monotonic()) >= self._end:
                self._epoch, self._end = 1 + secrets.randbits(52), now + self.seconds
            return self._epoch

    def renew(self, epoch: int, sent: float) -> None:
        with self._lock:
            if epoch == self._epoch and time.monotonic() < self._end:
                self._end = sent + self.seconds


class Session:
    """All that talks to Kafka and the registry. It has its own threads, so that no outage holds up fencing."""

    def __init__(self, node: str, agent: str, lease: Lease, register: bool) -> None:
        self.node, self.agent, self.lease, self.register = node, agent, lease, register
        self.key = "/".join(part.replace("%", "%25").replace("/", "%2F") for part in (POOL, node))
        self.orders: Orders | None = None
        self.acks: Queue[Ack] = Queue()
        for loop in self.read, self.report, self.deliver:
            Thread(target=loop, daemon=True).start()

    def read(self) -> None:
        while True:
            retry(self.read_for_an_epoch)

    def read_for_an_epoch(self) -> None:
        """From the start each time: during a gap, tombstones may have come and gone."""
        epoch, topic = self.lease.epoch(), PREFIX + "decisions"
        decode = AvroDeserializer(REGISTRY, schema("Decision"))
        context = SerializationContext(topic, MessageField.VALUE)
        # The partition also has other nodes' records, and keys of other forms.
        ours = re.compile(re.escape(self.key) + r"(?:/([^/]*)/([0-9]+))?")
        settings = {
            "group.id": "host.py",  # The client demands one, but never joins it.
            "enable.auto.commit": False,
            "auto.offset.reset": "error",
            "isolation.level": "read_committed",
        }
        with closing(Consumer(KAFKA | settings)) as consumer:
            found = consumer.list_topics(topic, timeout=5).topics[topic]
            if found.error:
                raise LookupError(f"{topic}: {found.error.str()}")
            partition = TopicPartition(topic, murmur2(self.node.encode(), len(found.partitions)), OFFSET_BEGINNING)
            consumer.assign([partition])
            latest: dict[Instance | None, Decision] = {}  # The claim is under None.
            end = None
            while epoch == self.lease.epoch():
                if (message := consumer.poll(0.1)) is not None:
                    if message.error():
                        raise KafkaException(message.error())
                    if key := ours.fullmatch((message.key() or b"").decode(errors="replace")):
                        instance = Instance(unquote(key[1]), int(key[2])) if key[2] else None
                        if message.value() is None:
                            latest.pop(instance, None)
                        else:
                            latest[instance] = cast(Decision, decode(message.value(), context))
                        end = end or consumer.get_watermark_offsets(partition, timeout=5)[1]
                # A half-read topic has orders that were taken back long ago.
                if end and consumer.position([partition])[0].offset >= end:
                    end, claim = None, latest.get(None)
                    self.orders = claim and Orders(epoch, claim, {it: latest[it] for it in latest if it})
                    if claim and claim["agent"] != self.agent:
                        log.info("The last claim names %s", claim["agent"])

    def report(self) -> None:
        send = self.sender("capacity", "CapacityReport")

        def once() -> None:
            sent, epoch = time.monotonic(), self.lease.epoch()
            send(Report(self.agent, epoch, round(self.lease.seconds * 1000)))
            self.lease.renew(epoch, sent)
            time.sleep(max(0, sent + self.lease.seconds / 5 - time.monotonic()))

        while True:
            retry(once)

    def deliver(self) -> None:
        send = self.sender("acks", "Ack")
        while True:
            retry(send, self.acks.get())
            self.acks.task_done()

    def sender(self, name: str, record: str) -> Callable[[Report | Ack], None]:
        """Sends one record at a time, which keeps them in order. A repeat is harmless."""
        topic, patience = PREFIX + name, round(min(self.lease.seconds / 3, 60) * 1000)
        encode = AvroSerializer(REGISTRY, schema(record), conf={"auto.register.schemas": self.register})
        settings = {"message.timeout.ms": patience, "reconnect.backoff.max.ms": 1000, "allow.auto.create.topics": False}
        producer = Producer(KAFKA | settings)

        def send(it: Report | Ack) -> None:
            fields = {"pool": POOL, "node": self.node, **asdict(it)}
            value = encode(fields, SerializationContext(topic, MessageField.VALUE))
            errors: list[KafkaError | None] = []
            producer.produce(topic, key=self.key, value=value, on_delivery=lambda error, _: errors.append(error))
            producer.flush()
            if errors[0] is not None:
                raise KafkaException(errors[0])

        return send


def retry[*Ts](action: Callable[[*Ts], None], *arguments: *Ts) -> None:
    while True:
        try:
            return action(*arguments)
        except Exception as error:
            log.warning("Trying again after %r", error)
            time.sleep(0.5)


class Host:
    """Makes the folder match the orders. Nothing here may block for long, since it also does the fencing."""

    def __init__(self, folder: Path, acks: Queue[Ack]) -> None:
        self.folder, self.acks = folder, acks
        self.said: dict[Instance, Ack] = {}
        saved = (json.loads(file.read_bytes()) for file in folder.glob("*.run"))
        self.copies = {Instance(*instance): Copy(*copy) for instance, copy in saved}

    def file(self, instance: Instance) -> Path:
        return self.folder / f"{quote(instance.workload, safe='')}-{instance.number}.run"

    def save(self, instance: Instance, copy: Copy) -> None:
        """Starts the instance, unless it runs. A crash leaves no half-written file."""
        with open(self.folder / "new", "w") as new:
            print(json.dumps([instance, copy]), file=new, flush=True)
            os.fsync(new)
        os.replace(new.name, self.file(instance))
        self.copies[instance] = copy

    def stop(self, instance: Instance) -> bool:
        """Whether nothing of it runs now."""
        if copy := self.copies.get(instance):
            try:
                self.file(instance).unlink(missing_ok=True)
            except OSError as error:
                self.ack(instance, copy.generation, "STUCK", str(error))
                return False
            del self.copies[instance]
        return True

    def ack(
        self, instance: Instance, generation: int, outcome: Outcome, cause: str | None = None, hard: bool = False
    ) -> None:
        if (ack := Ack(*instance, generation, outcome, cause, hard)) != self.said.get(instance):
            log.info("%s/%d %s%s", *instance, outcome, f": {cause}" if cause else "")
            self.said[instance] = ack
            self.acks.put(ack)

    def fence(self, epoch: int, cause: str) -> None:
        """Deleting takes no time, so it needs no order. Slower work stops before what its start is `after`."""
        for instance, copy in list(self.copies.items()):
            if copy.fence_epoch not in (0, epoch) and self.stop(instance):
                self.ack(instance, copy.generation, "INTERRUPTED", cause)

    def apply(self, orders: Orders) -> None:
        self.said = {it: ack for it, ack in self.said.items() if it in orders.by_instance or it in self.copies}
        for instance in self.copies.keys() - orders.by_instance.keys():
            self.stop(instance)
        # Stops come first, since the room of one that is not awaited has been given away.
        for instance, order in sorted(orders.by_instance.items(), key=lambda it: it[1]["action"] != "STOP"):
            generation, run, copy = order["generation"], order["run"], self.copies.get(instance)
            if generation is None or (copy and generation < copy.generation):
                continue
            if run and run["ocf"] is None and run["command"] is None:
                continue  # A later release's kind of run. Like an unknown action, it changes nothing and gets no ack.
            if order["action"] == "STOP" and self.stop(instance) and order["awaited"]:
                self.ack(instance, generation, "STOPPED")
            # A start for another epoch is issued again, if it is still wanted.
            elif order["action"] == "START" and order["fenceEpoch"] in (0, orders.epoch):
                self.start(instance, order, Copy(generation, order["fenceEpoch"]))

    def start(self, instance: Instance, order: Decision, wanted: Copy) -> None:
        copy, said, generation = self.copies.get(instance), self.said.get(instance), wanted.generation
        if said and (said.generation, said.outcome) == (generation, "FAILED"):
            return  # The scheduler decides whether to try again.
        if order["frozen"] and not copy:
            return
        keep = order["frozen"] or (order["reason"] == "ADOPTED" and not order["run"])
        if copy and copy.generation < generation and not keep and not self.stop(instance):
            return
        if order["run"] and not order["frozen"]:
            # Placement does not read abilities, so such a start can come. A hard failure sends it elsewhere.
            return self.ack(instance, generation, "FAILED", "this host runs no command or resource", hard=True)
        try:
            if copy != wanted:
                self.save(instance, wanted)
            elif not order["frozen"]:
                self.file(instance).stat()
            self.ack(instance, generation, "STARTED")
        except OSError as error:
            if not order["frozen"] and self.stop(instance):  # Failed means cleaned up.
                self.ack(instance, generation, "FAILED", str(error))


def serve(session: Session, host: Host) -> None:
    """Returns once another agent turns out to have the node."""
    while True:
        epoch = session.lease.epoch()
        host.fence(epoch, "its host's lease ran out, or its host restarted")
        if (orders := session.orders) and orders.epoch == epoch:
            if orders.claim["refusedEpoch"] == epoch:
                log.error("The node has the agent %s, so %s is refused", orders.claim["agent"], session.agent)
                for instance in list(host.copies):
                    host.stop(instance)
                return
            if orders.claim["agent"] == session.agent:
                host.apply(orders)
        time.sleep(0.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("node")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lease", type=int, default=30, metavar="SECONDS")
    parser.add_argument("--no-register", action="store_true", help="only look the schemas up")
    args = parser.parse_args()
    if args.lease < 1:
        parser.error("a lease lasts at least 1 second")
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)

    folder = args.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        # The scheduler cannot tell two processes with one name apart.
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        sys.exit(f"Another host uses {folder}")
    session = Session(args.node, f"{socket.gethostname()}:{folder}", Lease(args.lease), not args.no_register)
    host = Host(folder, session.acks)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        try:
            serve(session, host)
            sys.exit(2)
        finally:
            # Nothing would stop fence work once this process is gone.
            host.fence(0, "its host ended")
            deadline = time.monotonic() + 2
            while session.acks.unfinished_tasks and time.monotonic() < deadline:
                time.sleep(0.05)


if __name__ == "__main__":
    main()
