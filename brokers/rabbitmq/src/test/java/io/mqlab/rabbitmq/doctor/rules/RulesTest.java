package io.mqlab.rabbitmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;
import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.HeatMap;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.api.broker.Finding;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RulesTest {
  private static final String NO_POLICY = "effective_policy_definition:{}";
  private static final String IDLE = "message_stats:{}";

  /** A rule, a cluster in which it fires, and clusters that only look like it. */
  record Case(
      String rule,
      Finding.Severity severity,
      String evidence,
      TestSnapshots sick,
      List<TestSnapshots> alike) {
    @Override
    public String toString() {
      return rule + ": " + evidence;
    }
  }

  private static Case fires(
      String rule,
      Finding.Severity severity,
      String evidence,
      TestSnapshots sick,
      TestSnapshots... alike) {
    return new Case(rule, severity, evidence, sick, List.of(alike));
  }

  private static TestSnapshots cluster() {
    return new TestSnapshots();
  }

  private static TestSnapshots queue(String fields) {
    return cluster().queue(fields);
  }

  private static TestSnapshots consumer(String fields) {
    return cluster().with("consumers", fields);
  }

  private static TestSnapshots node(String fields) {
    return cluster().with("nodes", fields);
  }

  private static TestSnapshots overview(String fields) {
    return cluster().with("overview", fields);
  }

  private static TestSnapshots led(int byFirst, int bySecond, String fields) {
    TestSnapshots snapshots = cluster().add("nodes", "name:'n2'");
    IntStream.range(1, byFirst + bySecond)
        .forEach(
            n ->
                snapshots.add(
                    "queues",
                    "name:'q" + n + "', node:'" + (n < byFirst ? "n1" : "n2") + "', " + fields));
    return snapshots;
  }

  static Stream<Case> backlogs() {
    String lazy = "arguments:{'x-queue-mode':'lazy'}, ";
    String expiring =
        "messages_ready:50000, consumers:0, arguments:{'x-message-ttl':9,"
            + " 'x-dead-letter-exchange':''}, ";
    return Stream.of(
        fires(
            "long-queue",
            WARNING,
            "0 consumers",
            queue(expiring + "message_stats:{deliver_get:700}"),
            queue(expiring + "message_stats:{publish:50000, deliver_get:0}")),
        fires(
            "long-queue",
            WARNING,
            "50,000 messages ready",
            queue("messages_ready:50000, " + IDLE),
            queue("messages_ready:50000"),
            queue("messages_ready:<0|50000|50000>, " + IDLE),
            queue("type:'stream', messages_ready:50000, " + IDLE),
            queue(
                "messages_ready:50000, consumers:0, arguments:{'x-message-ttl':9,"
                    + " 'x-dead-letter-exchange':''}, "
                    + IDLE)),
        fires(
            "long-queue",
            INFO,
            "empty in about 40 s",
            queue("messages_ready:<50000|45000|40000>, message_stats:{deliver_get:<0|5000|10000>}"),
            cluster()),
        fires(
            "growing-queue",
            WARNING,
            "from 0 to 60,000",
            queue("messages_ready:<0|30000|60000>"),
            queue("messages_ready:<0|3000|6000>"),
            queue("messages_ready:<0|90000|60000>"),
            queue("type:'stream', messages_ready:<0|30000|60000>")),
        fires(
            "growing-queue",
            INFO,
            "may be a burst",
            queue("messages_ready:<0|3|60000>"),
            cluster()),
        fires(
            "unbounded-queue",
            INFO,
            "no TTL or length limit",
            queue(NO_POLICY),
            queue(NO_POLICY + ", arguments:{'x-message-ttl':9}"),
            queue(NO_POLICY + ", exclusive:true"),
            queue(NO_POLICY + ", type:'stream', arguments:{'x-max-age':'1D'}")),
        fires(
            "lazy-mode",
            WARNING,
            "is not lazy",
            queue(NO_POLICY + ", messages_ready:200000"),
            queue(NO_POLICY + ", messages_ready:200000").version("3.12.0"),
            queue(NO_POLICY + ", messages_ready:200000, type:'quorum'"),
            queue(lazy + NO_POLICY + ", messages_ready:200000"),
            queue("messages_ready:200000")),
        fires(
            "lazy-mode",
            INFO,
            "4.0 ignores",
            queue(lazy + IDLE).version("4.0.5"),
            cluster().version("4.0.5")),
        fires(
            "lazy-mode",
            INFO,
            "a length limit",
            queue(lazy + IDLE),
            queue(lazy + NO_POLICY + "," + IDLE)),
        fires("lazy-mode", INFO, "more than 900 ready", queue(lazy + NO_POLICY), queue(NO_POLICY)));
  }

  static Stream<Case> layouts() {
    String left = "name:'amq.gen-a', consumers:0, " + IDLE;
    return Stream.of(
        fires(
            "hot-queue",
            WARNING,
            "16 cores",
            node("processors:16").with("connections", "state:'flow'"),
            cluster().with("connections", "state:'flow'"),
            node("processors:16").add("queues", "name:'other'"),
            node("processors:16").queue("message_stats:{publish:<0|500|1000>}")),
        fires(
            "hot-queue",
            INFO,
            "20,000/s",
            node("processors:16"),
            node("processors:16").queue("type:'stream'")),
        fires(
            "leader-skew",
            WARNING,
            "leads 28 of 30",
            led(28, 2, IDLE),
            led(19, 11, IDLE),
            led(6, 0, IDLE),
            led(28, 2, "exclusive:true"),
            led(28, 2, IDLE).with("nodes", "being_drained:true")),
        fires(
            "many-queues",
            WARNING,
            "12,000 queues",
            overview("object_totals:{queues:12000}"),
            overview("object_totals:{queues:1500}").add("nodes", "name:'n2'")),
        fires(
            "abandoned-queue",
            WARNING,
            "amq.gen-a",
            queue(left),
            queue(left + ", consumers:<1|0|0>"),
            queue(left + ", auto_delete:true"),
            queue(left + ", arguments:{'x-expires':9}"),
            queue(left + ", message_stats:{get_empty:<0|1|2>}"),
            queue(left + ", name:'templates'")),
        fires(
            "many-priorities",
            INFO,
            "x-max-priority=6",
            queue("arguments:{'x-max-priority':6}"),
            queue("arguments:{'x-max-priority':5}")));
  }

  @Test
  void onlyAQueueThatTheBrokerNamedIsOfferedAnExpiry() {
    assertThat(abandoned("name:'amq.gen-a'").command()).contains("set_policy", "expires");
    assertThat(abandoned("name:'orders.reply'").command()).isNull();
    assertThat(abandoned("name:'temp.readings', type:'quorum'").command()).isNull();
  }

  private static Finding abandoned(String fields) {
    return queue(fields + ", consumers:0, " + IDLE).diagnosis().findings().stream()
        .filter(it -> it.rule().equals("abandoned-queue"))
        .findFirst()
        .orElseThrow();
  }

  static Stream<Case> connections() {
    String few = "message_stats:{publish:<10|20|30>}";
    return Stream.of(
        fires(
            "tiny-messages",
            INFO,
            "20,000/s of about 80",
            cluster().with("connections", "recv_oct:<0|8000000|16000000>"),
            cluster().with("connections", "recv_oct:<800|1600|2400>").with("channels", few),
            cluster().with("connections", "recv_oct:<900000000|908000000|916000000>")),
        fires(
            "large-messages",
            WARNING,
            "holds 3 messages",
            queue("messages:3, message_bytes:90000000"),
            queue("messages:<3|900|3>, message_bytes:<3000|90000000|90000000>")),
        fires(
            "large-messages",
            INFO,
            "Connection out publishes",
            cluster()
                .with("connections", "recv_oct:<20000000|40000000|60000000>")
                .with("channels", few),
            cluster()
                .with("channels", few)
                .with("overview", "churn_rates:{channel_closed:<0|9|99>}")),
        fires(
            "many-connections",
            INFO,
            "3,000 connections",
            overview("object_totals:{connections:3000}"),
            overview("object_totals:{connections:1500}").add("nodes", "name:'n2'")),
        fires(
            "connection-churn",
            WARNING,
            "200/s",
            overview(
                "churn_rates:{connection_created:<0|1000|2000>, connection_closed:<0|1000|2000>}"),
            overview("churn_rates:{connection_created:<0|1000|2000>, connection_closed:0}"),
            overview("churn_rates:{connection_created:0, connection_closed:<0|1000|2000>}")),
        fires(
            "channel-churn",
            INFO,
            "20.0/s",
            overview("churn_rates:{channel_created:<0|100|200>, channel_closed:<0|100|200>}"),
            overview("churn_rates:{channel_created:90000, channel_closed:90000}")),
        fires(
            "shared-connection",
            INFO,
            "has 1 consumer",
            cluster().consumingChannel("connection_details:{name:'out'}"),
            cluster()
                .consumingChannel("connection_details:{name:'out'}")
                .with("channels", "message_stats:{publish:7}"),
            cluster()
                .consumingChannel("connection_details:{name:'out'}")
                .with("connections", "protocol:'Direct 0-9-1'")));
  }

  static Stream<Case> prefetches() {
    String slow = "message_stats:{ack:<0|2|5>}";
    String polls = "consumer_count:0, message_stats:{get:<0|50|100>}";
    return Stream.of(
        fires(
            "unlimited-prefetch",
            WARNING,
            "no prefetch limit",
            consumer("prefetch_count:0"),
            consumer("prefetch_count:0").consumingChannel("global_prefetch_count:50"),
            consumer("prefetch_count:0, ack_required:false"),
            consumer("prefetch_count:0, channel_details:{}")),
        fires(
            "unlimited-prefetch",
            INFO,
            "unless there is a global one",
            consumer("prefetch_count:0")
                .version("4.0.5")
                .consumingChannel("global_prefetch_count:null"),
            cluster().version("4.0.5")),
        fires(
            "low-prefetch",
            WARNING,
            "prefetch of 1",
            consumer("prefetch_count:1").queue("messages_ready:5000"),
            consumer("prefetch_count:1"),
            consumer("prefetch_count:1").queue("messages_ready:5000, " + slow),
            queue("messages_ready:5000")),
        fires(
            "high-prefetch",
            WARNING,
            "600 s of work",
            queue(slow),
            queue(slow + ", messages_unacknowledged:2"),
            cluster()),
        fires(
            "unacked-pile",
            WARNING,
            "5,000 messages unacknowledged",
            queue("messages_unacknowledged:5000, " + IDLE),
            queue("messages_unacknowledged:5000"),
            queue("messages_unacknowledged:<0|5000|5000>, " + IDLE)),
        fires(
            "void-prefetch",
            WARNING,
            "auto-ack and a prefetch of 300",
            consumer("ack_required:false"),
            consumer("ack_required:false, prefetch_count:0").consumingChannel("prefetch_count:0"),
            consumer("ack_required:false").consumingChannel("consumer_count:2")),
        fires(
            "void-prefetch",
            WARNING,
            "basic.get at 10.0/s",
            cluster().consumingChannel(polls),
            cluster().consumingChannel(polls + ", prefetch_count:0")),
        fires(
            "global-prefetch",
            INFO,
            "of 50",
            cluster().consumingChannel("global_prefetch_count:50"),
            cluster()));
  }

  static Stream<Case> dangers() {
    return Stream.of(
        fires(
            "auto-ack",
            WARNING,
            "1 consumer with auto-ack",
            consumer("ack_required:false"),
            consumer("ack_required:false").queue("exclusive:true")),
        fires(
            "no-confirms",
            WARNING,
            "20,000/s without",
            cluster().with("channels", "confirm:false"),
            cluster().with("channels", "confirm:false, transactional:true"),
            cluster().with("channels", "confirm:false, " + IDLE)),
        fires(
            "transient-queue",
            WARNING,
            "not durable",
            queue("durable:false"),
            queue("durable:false, exclusive:true")),
        fires(
            "transient-messages",
            WARNING,
            "not persistent",
            queue("messages_persistent:0"),
            queue("messages_persistent:0, type:'quorum'"),
            queue("messages_persistent:0, messages:<0|9|0>")),
        fires(
            "mirrored-queue",
            WARNING,
            "ha-mode=all",
            queue("effective_policy_definition:{'ha-mode':'all'}"),
            queue("effective_policy_definition:{'ha-mode':'all'}, type:'quorum'")),
        fires(
            "memory-alarm",
            CRITICAL,
            "raised",
            node("mem_alarm:<false|true|false>"),
            node("mem_used:990")),
        fires(
            "disk-alarm", CRITICAL, "raised", node("disk_free_alarm:true"), node("disk_free:101")),
        fires("disk-alarm", WARNING, "is near", node("disk_free:99"), cluster()),
        fires(
            "network-partition",
            CRITICAL,
            "from n2",
            node("partitions:['n2']"),
            node("partitions:<['n2']|[]|[]>")),
        fires(
            "node-down",
            CRITICAL,
            "n2",
            cluster().add("nodes", "name:'n2', running:false"),
            cluster().add("nodes", "name:'n2'")));
  }

  static Stream<Case> cases() {
    return Stream.of(backlogs(), layouts(), connections(), prefetches(), dangers())
        .flatMap(it -> it);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aRuleFiresAndNotOnALookAlike(Case it) {
    assertThat(found(it.sick(), it.rule()))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.severity()).isEqualTo(it.severity());
              assertThat(finding.evidence()).contains(it.evidence());
            });
    assertThat(it.alike())
        .isNotEmpty()
        .allSatisfy(alike -> assertThat(found(alike, it.rule())).isEmpty());
  }

  @Test
  void everyRuleHasACase() {
    assertThat(cases().map(Case::rule).distinct())
        .containsExactlyInAnyOrderElementsOf(Rules.ALL.stream().map(Rule::name).toList());
  }

  @Test
  void aHealthyBusyClusterIsCheckedInFullAndClean() {
    Diagnosis diagnosis = cluster().diagnosis();

    assertThat(diagnosis.findings()).isEmpty();
    assertThat(diagnosis.notChecked()).isEmpty();
    assertThat(diagnosis.heatMaps().get(0).rows())
        .extracting(HeatMap.Row::broker, HeatMap.Row::total)
        .containsExactly(tuple("n1", 20_000.0));
  }

  @Test
  void whatWasNotSeenIsNotChecked() {
    assertThat(cluster().refusing("overview").diagnosis().checked()).isEmpty();
    assertThat(unchecked(cluster().refusing("channels")))
        .contains("no-confirms", "auto-ack")
        .doesNotContain("long-queue");
    assertThat(unchecked(cluster().withoutMonitoring())).hasSameSizeAs(Rules.ALL);
    assertThat(unchecked(overview("object_totals:{queues:9, connections:2}")))
        .contains("long-queue");
    assertThat(unchecked(overview("rates_mode:'none'")))
        .contains("no-confirms", "growing-queue")
        .doesNotContain("long-queue");
    assertThat(unchecked(overview("disable_stats:true").queue("messages_ready:null")))
        .contains("long-queue", "memory-alarm", "auto-ack");
    assertThat(unchecked(node("partitions:null"))).containsExactly("network-partition");
    assertThat(unchecked(cluster().version("4.0.5").consumingChannel("global_prefetch_count:null")))
        .containsExactly("global-prefetch");
    assertThat(unchecked(cluster().version("4.3.0").consumingChannel("global_prefetch_count:null")))
        .containsExactly("network-partition");
    assertThat(unchecked(cluster().version("3.13.7"))).isEmpty();
  }

  @Test
  void moreConsumersAreNotAdvisedWhereOnlyOneMayRead() {
    String backlog = "messages_ready:900000, ";
    String single = "arguments:{'x-single-active-consumer':true}";

    assertThat(found(queue(backlog + single), "long-queue").get(0).remedy())
        .contains("cannot help");
    assertThat(found(queue(backlog + single + ", consumers:0"), "long-queue").get(0).remedy())
        .startsWith("Start or add");
  }

  @Test
  void statisticsThatStoodStillAreNoEvidenceOfAStall() {
    String stalled = "messages_unacknowledged:5000, " + IDLE;
    for (TestSnapshots snapshots :
        List.of(queue(stalled).watchedFor(3), queue(stalled).with("nodes", "uptime:1000"))) {
      assertThat(snapshots.diagnosis().findings()).isEmpty();
      assertThat(unchecked(snapshots)).contains("unacked-pile");
    }
  }

  @Test
  void everyPageIsReadAndLikeFindingsAreFolded() {
    TestSnapshots snapshots = cluster();
    IntStream.range(0, 1100)
        .forEach(n -> snapshots.add("queues", "name:'t" + n + "', durable:false"));

    assertThat(found(snapshots, "transient-queue"))
        .singleElement()
        .satisfies(
            it -> {
              assertThat(it.subject()).isEqualTo("1,100 queues");
              assertThat(it.evidence()).endsWith("and 1,092 more.");
            });
  }

  @Test
  void aPolicyCommandKeepsWhatIsInForceAndQuotesTheName() {
    TestSnapshots snapshots =
        queue(
            "name:\"a.b'$(id)\", vhost:'my host', messages:0,"
                + " effective_policy_definition:{'ha-mode':'all'}");

    assertThat(found(snapshots, "unbounded-queue").get(0).command())
        .isEqualTo(
            "rabbitmqctl set_policy '--vhost=my host' --priority=1000 --apply-to=queues"
                + " 'for-a.b'\\''$(id)' '^a\\.b'\\''\\$\\(id\\)$'"
                + " '{\"ha-mode\":\"all\",\"max-length\":1000000,\"overflow\":\"reject-publish\"}'");
  }

  private static List<Finding> found(TestSnapshots snapshots, String rule) {
    return snapshots.diagnosis().findings().stream().filter(it -> it.rule().equals(rule)).toList();
  }

  private static List<String> unchecked(TestSnapshots snapshots) {
    return snapshots.diagnosis().notChecked().stream().map(NotChecked::rule).distinct().toList();
  }
}
