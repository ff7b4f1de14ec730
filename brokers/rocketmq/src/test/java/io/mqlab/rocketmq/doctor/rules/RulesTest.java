package io.mqlab.rocketmq.doctor.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Leaders;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.BrokerSet;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.Position;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.Progress;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.Queue;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
  private static final String SAFE =
      "enableControllerMode=true allAckInSyncStateSet=true minInSyncReplicas=2 inSyncReplicas=2"
          + " brokerRole=SYNC_MASTER flushDiskType=SYNC_FLUSH enableElectUncleanMaster=false ";
  private static final String PLAIN = "enableControllerMode=false allAckInSyncStateSet=false ";
  private static final String AUTO =
      "enableAutoInSyncReplicas=true minInSyncReplicas=1 totalReplicas=2 ";
  private static final String DLEDGER = PLAIN + "enableDLegerCommitLog=true dLegerPeers=a;b;c ";

  @Test
  void aHealthyBusyClusterIsCheckedInFullAndClean() {
    Queue queue = queue(0, 100_000, 105_000, 110_000);
    Diagnosis diagnosis =
        diagnose(
            10,
            broker("", 3, 0.5, 3, 3),
            List.of(queue, queue(1, 0, 5000, 9000)),
            group(2, new Position(queue, 95_000, 105_000)));

    assertThat(diagnosis.findings()).isEmpty();
    assertThat(diagnosis.notChecked()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "async-flush, flushDiskType=ASYNC_FLUSH, 1, warning",
    "async-flush, flushDiskType=ASYNC_FLUSH, 3, info",
    "async-flush, flushDiskType=ASYNC_FLUSH " + PLAIN + "brokerRole=ASYNC_MASTER, 2, warning",
    "async-flush, flushDiskType=SYNC_FLUSH, 1, ''",
    "async-replication, allAckInSyncStateSet=false, 3, warning",
    "async-replication, " + PLAIN + "brokerRole=ASYNC_MASTER, 2, warning",
    "async-replication, " + PLAIN + "inSyncReplicas=1, 2, warning",
    "async-replication, " + PLAIN + "inSyncReplicas=2, 2, ''",
    "async-replication, " + PLAIN + "brokerRole=ASYNC_MASTER, 1, ''",
    "async-replication, " + DLEDGER + "inSyncReplicas=1, 3, ''",
    "min-insync-replicas, minInSyncReplicas=1, 3, warning",
    "min-insync-replicas, " + PLAIN + "minInSyncReplicas=1, 3, ''",
    "unclean-election, enableElectUncleanMaster=true, 3, warning",
    "unclean-election, " + PLAIN + "enableElectUncleanMaster=true, 3, ''",
    "single-replica, minInSyncReplicas=1, 1, warning",
    "single-replica, totalReplicas=3, 1, ''",
    "under-replicated, totalReplicas=3, 2, critical",
    "under-replicated, " + PLAIN + "minInSyncReplicas=1, 1, critical",
    "under-replicated, " + PLAIN + "minInSyncReplicas=1, 2, ''",
    "under-replicated, " + PLAIN + "brokerRole=ASYNC_MASTER totalReplicas=2, 1, critical",
    "under-replicated, " + PLAIN + AUTO + ", 1, critical",
    "under-replicated, " + PLAIN + AUTO + "enableSlaveActingMaster=true, 1, critical",
    "under-replicated, minInSyncReplicas=1 allAckInSyncStateSet=false, 1, critical",
    "under-replicated, minInSyncReplicas=1 totalReplicas=2, 1, critical",
    "under-replicated, " + DLEDGER + ", 1, critical",
    "under-replicated, " + DLEDGER + ", 3, ''"
  })
  void settingsAreJudgedByTheModeInForce(
      String rule, String settings, int replicas, String severity) {
    assertThat(said(rule, broker(settings, replicas, 0.5, replicas, replicas))).isEqualTo(severity);
  }

  @Test
  void aReplicaOrMasterIsMissingOnlyIfAtEveryPoll() {
    assertThat(said("under-replicated", broker("", 3, 0.5, 2, 2))).isEqualTo("warning");
    assertThat(said("under-replicated", broker("", 3, 0.5, 1, 1))).isEqualTo("critical");
    assertThat(said("under-replicated", broker("", 3, 0.5, 3, 2))).isEmpty();
    assertThat(said("no-master", broker("", 3, 0.5, 0, 0))).isEqualTo("critical");
    assertThat(said("no-master", broker("", 3, 0.5, 0, 3))).isEmpty();
  }

  @Test
  void theDiskIsHeldToTheBrokersOwnLimit() {
    assertThat(said("disk-limit", broker("", 1, 0.86, 1))).isEqualTo("critical");
    assertThat(said("disk-limit", broker("diskSpaceCleanForciblyRatio=99", 1, 0.86, 1)))
        .isEqualTo("critical");
    assertThat(said("disk-limit", broker("diskSpaceCleanForciblyRatio=70", 1, 0.68, 1)))
        .isEqualTo("warning");
    assertThat(said("disk-limit", broker("", 1, 0.78, 1))).isEmpty();
  }

  @Test
  void lagIsStalledGrowingOrDraining() {
    Queue busy = queue(0, 100_000, 105_000, 110_000);

    assertThat(lag(0, new Position(busy, 0, 0)))
        .startsWith("warning")
        .contains("110,000 offsets behind", "no members");
    assertThat(lag(2, new Position(busy, 0, 0)))
        .startsWith("warning")
        .contains("stalled in 1 queue");
    assertThat(lag(2, new Position(busy, 0, 2000)))
        .startsWith("warning")
        .contains("growing", "200/s while 1,000/s");
    assertThat(lag(2, new Position(busy, 0, 30_000)))
        .startsWith("info")
        .contains("draining", "40 s");
    assertThat(lag(0, new Position(queue(0, 500, 500, 500), 0, 0))).startsWith("info");
  }

  @Test
  void lateCommitsFiltersAndRemovedMessagesRaiseNoWarning() {
    Queue busy = queue(0, 100_000, 105_000, 110_000);

    assertThat(lag(2, new Position(busy, 95_000, 100_000))).isEmpty();
    assertThat(lag(2, new Position(busy, 90_000, 90_000))).startsWith("info");
    assertThat(lag(2, new Position(busy, 50_000, 55_000)))
        .startsWith("info")
        .contains("no clear trend");
    assertThat(
            lag(
                0,
                new Position(new Queue("a", 0, true, 900, List.of(900L, 900L, 900L), 999), 0, 0)))
        .isEmpty();
  }

  @Test
  void queuesAreUnevenOnlyIfTheSameOneLeadsThroughout() {
    assertThat(uneven(queue(0, 0, 500, 1000), queue(1, 0, 50, 100))).isEqualTo("warning");
    assertThat(uneven(queue(0, 0, 500, 1000), queue(1, 0, 300, 600))).isEmpty();
    assertThat(uneven(queue(0, 0, 1000, 1000), queue(1, 0, 0, 100))).isEmpty();
    assertThat(uneven(queue(0, 0, 50, 100), queue(1, 0, 0, 0))).isEmpty();
    assertThat(uneven(queue(0, 0, 500, 1000), new Queue("a", 1, false, 0, List.of(0L, 0L, 0L), 0)))
        .isEmpty();
  }

  @Test
  void whatWasNotSeenIsNotChecked() {
    BrokerSet secretive =
        new BrokerSet(
            "a",
            "a:1",
            1,
            Observed.missing("No."),
            Observed.missing("No."),
            Observed.missing("No."),
            Map.of(),
            List.of());
    Queue queue = queue(0, 500, 600, 700);

    assertThat(
            diagnose(3, secretive, List.of(queue), group(0, new Position(queue, 0, 0))).checked())
        .containsExactly("commit-beyond-end", "uneven-queues");
  }

  @Test
  void aFailoverDoesNotHideTheDeadMaster() {
    assertThat(said("under-replicated", broker("totalReplicas=3", 2, 0.5, 0, 2)))
        .isEqualTo("critical");
    assertThat(said("no-master", broker("", 3, 0.5, 3, 0))).isEqualTo("warning");
    assertThat(diagnose(10, broker("", 3, 0.5, 0, 3), List.of()).findings()).isEmpty();
  }

  @Test
  void lagInOneQueueIsLinkedToItsCauseAndACommitBeyondTheEndIsFound() {
    Queue hot = queue(0, 90_000, 95_000, 100_000);
    Queue calm = queue(1, 10, 20, 30);
    Function<Position, Diagnosis> beside =
        other ->
            diagnose(
                10,
                broker("", 3, 0.5, 3),
                List.of(hot, calm),
                new Progress("g", "t", Observed.of(1), List.of(new Position(hot, 0, 100), other)));

    assertThat(beside.apply(new Position(calm, 10, 30)).findings())
        .extracting(Finding::rule, Finding::cause)
        .containsExactly(tuple("uneven-queues", null), tuple("consumer-lag", "uneven-queues"));
    assertThat(severities("commit-beyond-end", beside.apply(new Position(calm, 500, 500))))
        .isEqualTo("warning");
  }

  private static String said(String rule, BrokerSet broker) {
    return severities(rule, diagnose(10, broker, List.of()));
  }

  private static String uneven(Queue... queues) {
    return severities("uneven-queues", diagnose(10, broker("", 3, 0.5, 3), List.of(queues)));
  }

  private static String lag(int members, Position position) {
    return diagnose(10, broker("", 3, 0.5, 3), List.of(position.queue()), group(members, position))
        .findings()
        .stream()
        .filter(it -> it.rule().equals("consumer-lag"))
        .map(it -> it.severity() + " " + it.evidence())
        .collect(Collectors.joining());
  }

  private static String severities(String rule, Diagnosis diagnosis) {
    assertThat(diagnosis.checked()).contains(rule);
    return diagnosis.findings().stream()
        .filter(it -> it.rule().equals(rule))
        .map(it -> it.severity().toString())
        .collect(Collectors.joining());
  }

  private static Diagnosis diagnose(
      double seconds, BrokerSet broker, List<Queue> queues, Progress... groups) {
    return Rules.diagnose(
        new Snapshot(
            "ns:9876",
            seconds,
            List.of(broker),
            Observed.of(List.of(new Topic("t", queues))),
            Observed.of(List.of(groups)),
            List.of()));
  }

  private static Queue queue(int id, long... ends) {
    return new Queue("a", id, true, 0, LongStream.of(ends).boxed().toList(), 0);
  }

  private static Progress group(int members, Position position) {
    return new Progress("g", "t", Observed.of(members), List.of(position));
  }

  /** With none in sync at a poll, there is no master at it. */
  private static BrokerSet broker(
      String changes, int replicas, double disk, int... inSyncAtEachPoll) {
    Map<String, String> config = new HashMap<>();
    Stream.of((SAFE + changes).split(" +"))
        .map(it -> it.split("=", 2))
        .forEach(it -> config.put(it[0], it[1]));
    List<String> all = IntStream.range(0, replicas).mapToObj(n -> "a:" + n).toList();
    List<Leaders.View> views =
        IntStream.of(inSyncAtEachPoll)
            .mapToObj(
                n ->
                    new Leaders.View(
                        n == 0 ? null : "a:0",
                        Set.of(),
                        all,
                        Set.copyOf(all.subList(0, n)),
                        n == replicas))
            .toList();
    return new BrokerSet(
        "a",
        "a:0",
        replicas,
        Observed.of(config),
        Observed.of(config),
        Observed.of(views),
        all.stream().collect(Collectors.toMap(it -> it, it -> disk)),
        List.of("5.3.3"));
  }
}
