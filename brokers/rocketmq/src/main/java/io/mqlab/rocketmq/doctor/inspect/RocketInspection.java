package io.mqlab.rocketmq.doctor.inspect;

import static io.mqlab.rocketmq.admin.AdminClient.CALL_MS;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Inspection;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Polling;
import io.mqlab.api.Clock;
import io.mqlab.api.Counters;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Gauge;
import io.mqlab.api.broker.Leaders;
import io.mqlab.rocketmq.admin.AdminClient;
import io.mqlab.rocketmq.admin.ClusterGauges;
import io.mqlab.rocketmq.admin.Replicas;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;

/** Watches a cluster with administrative questions alone: it starts no producer or consumer. */
public final class RocketInspection implements Inspection {
  private static final Duration POLL_TIME = Duration.ofSeconds(3);
  private static final Duration LAST_QUESTIONS_TIME = Duration.ofSeconds(10);
  private static final int VIEWS_KEPT = 3;

  private final AdminClient admin;
  private final String nameServers;
  private final Map<String, BrokerData> brokers = new TreeMap<>();
  private final Map<String, Replicas> replicas = new HashMap<>();
  private final Map<String, List<Leaders.View>> views = new HashMap<>();
  private final Map<String, Map<String, String>> runtimeByAddress = new TreeMap<>();
  private final Map<String, Set<String>> seen;
  private final Counters counters = new Counters(Clock.SYSTEM);
  private final Polling<OffsetListing> polling;
  private final Function<Snapshot, Diagnosis> rules;

  private RocketInspection(
      AdminClient admin,
      String nameServers,
      Duration watch,
      Map<String, Set<String>> seen,
      Function<Snapshot, Diagnosis> rules) {
    this.admin = admin;
    this.seen = seen;
    this.rules = rules;
    this.nameServers = nameServers;
    brokers.putAll(admin.reach(nameServers));
    this.polling =
        new Polling<>(Clock.SYSTEM, watch, () -> new OffsetListing(admin, brokers.values()));
  }

  public static Inspection open(
      ClientSettings clients,
      Duration watch,
      Map<String, Set<String>> seen,
      Function<Snapshot, Diagnosis> rules) {
    AdminClient admin = new AdminClient(clients);
    try {
      return new RocketInspection(admin, clients.nameServers(), watch, seen, rules);
    } catch (RuntimeException e) {
      admin.close();
      throw e;
    }
  }

  @Override
  public Map<String, Double> poll() {
    Optional<Map<String, BrokerData>> listed = admin.brokers();
    listed.ifPresent(brokers::putAll);
    polling.takeIfDue();
    Map<String, Double> readings = new HashMap<>();
    Deadline deadline = Clock.SYSTEM.after(POLL_TIME);
    for (BrokerData broker : brokers.values()) {
      String name = broker.getBrokerName();
      if (listed.isPresent() && !deadline.passed()) {
        List<Leaders.View> recent = views.computeIfAbsent(name, unused -> new ArrayList<>());
        recent.add(
            replicas
                .computeIfAbsent(name, unused -> new Replicas(admin, name, Map.of()))
                .look(listed.get().get(name)));
        if (recent.size() > VIEWS_KEPT) {
          recent.remove(0);
        }
      }
      AdminClient.replicas(broker).stream()
          .takeWhile(unused -> !deadline.passed())
          .forEach(address -> read(address, readings));
    }
    return readings;
  }

  private void read(String address, Map<String, Double> readings) {
    admin
        .ask(api -> api.getBrokerRuntimeInfo(address, AdminClient.POLL_MS).getTable())
        .ifPresent(
            facts -> {
              runtimeByAddress.put(address, facts);
              ClusterGauges.addNode(address, facts, readings);
              // That figure is the room left for a run, which is less than the disk has free.
              readings.remove(Gauge.DISK_FREE.of(address));
              number(facts, "commitLogDiskRatio")
                  .ifPresent(it -> readings.put(Gauge.DISK_SHARE.of(address), it));
              number(facts, "msgPutTotalTodayNow")
                  .ifPresent(it -> counters.putRate(readings, Gauge.MESSAGES_IN.of(address), it));
            });
  }

  /** A broker gives -1 for what it could not measure. */
  private static Optional<Double> number(Map<String, String> facts, String name) {
    return Optional.ofNullable(facts.get(name))
        .filter(it -> it.matches("\\d+(\\.\\d+)?(E-?\\d+)?"))
        .map(Double::valueOf);
  }

  @Override
  public Diagnosis diagnose() {
    List<OffsetListing> listings = polling.finish();
    Deadline deadline = Clock.SYSTEM.after(LAST_QUESTIONS_TIME);
    Map<MessageQueue, Snapshot.Queue> queues =
        OffsetListing.follow(listings, Instant.now().toEpochMilli());
    List<String> gaps = listings.stream().flatMap(it -> it.gaps.stream()).distinct().toList();
    String why = gaps.isEmpty() ? Snapshot.NO_BROKER : gaps.get(0);
    Snapshot cluster =
        new Snapshot(
            nameServers,
            polling.seconds(),
            Stream.concat(
                    brokers.values().stream().map(broker -> describe(broker, deadline)),
                    seen.keySet().stream()
                        .filter(name -> !brokers.containsKey(name))
                        .toList()
                        .stream()
                        .map(this::vanished))
                .toList(),
            listings.stream().allMatch(it -> it.sawTopics)
                ? Observed.of(OffsetListing.topics(queues))
                : Observed.missing(why),
            listings.stream().allMatch(it -> it.sawCommits)
                ? Observed.of(new GroupWatch(admin, brokers, deadline).progress(listings, queues))
                : Observed.missing(why),
            gaps);
    List<String> versions = releasesOf(runtimeByAddress.keySet());
    Diagnosis found = rules.apply(cluster);
    return versions.isEmpty()
        ? found
        : Diagnosis.EMPTY.withFact("RocketMQ", () -> Words.list(versions)).and(found);
  }

  private Snapshot.BrokerSet describe(BrokerData broker, Deadline deadline) {
    String name = broker.getBrokerName();
    List<String> addresses = AdminClient.replicas(broker);
    String address = addresses.stream().findFirst().orElse("");
    Observed<Map<String, String>> config =
        settings("broker " + name, deadline, api -> api.getBrokerConfig(address, CALL_MS));
    Map<String, String> known = config.orElse(Map.of());
    List<String> first = List.of(known.getOrDefault("controllerAddr", "").split(";", -1)[0]);
    Observed<Map<String, String>> controller =
        "true".equals(known.get("enableControllerMode"))
            ? settings(
                "the controller of " + name,
                deadline,
                api -> api.getControllerConfig(first, CALL_MS).values().iterator().next())
            : Observed.missing("Broker " + name + " has no controller.");
    Map<String, Double> disks = new TreeMap<>();
    addresses.forEach(
        it ->
            number(runtimeByAddress.getOrDefault(it, Map.of()), "commitLogDiskRatio")
                .ifPresent(used -> disks.put(it, used)));
    List<Leaders.View> recent = views.getOrDefault(name, List.of());
    // Replicas takes a node that keeps its state to itself for a healthy one.
    boolean open =
        addresses.stream()
            .anyMatch(
                it -> runtimeByAddress.getOrDefault(it, Map.of()).containsKey("brokerActive"));
    return new Snapshot.BrokerSet(
        name,
        address,
        IntStream.concat(
                recent.stream().mapToInt(it -> it.replicas().size()),
                IntStream.of(
                    addresses.size(),
                    seen.merge(
                            name,
                            Set.copyOf(addresses),
                            (before, now) -> now.size() >= before.size() ? now : before)
                        .size(),
                    controller.isMissing() ? 0 : registered(name, first.get(0))))
            .max()
            .orElseThrow(),
        config,
        controller,
        open && recent.size() > 1
            ? Observed.of(recent)
            : Observed.missing(
                ("Broker %s did not tell the state of its replicas. That takes RocketMQ 5 and,"
                        + " under ACL, an administrator's keys.")
                    .formatted(name)),
        disks,
        releasesOf(addresses));
  }

  /** The controller remembers a replica until it is told to forget it. */
  private int registered(String broker, String controller) {
    return admin
        .ask(api -> api.getInSyncStateData(controller, List.of(broker)).getReplicasInfoTable())
        .map(it -> it.get(broker))
        .map(it -> it.getInSyncReplicas().size() + it.getNotInSyncReplicas().size())
        .orElse(0);
  }

  private Snapshot.BrokerSet vanished(String name) {
    List<String> addresses = seen.getOrDefault(name, Set.of()).stream().sorted().toList();
    Observed<Map<String, String>> unread =
        Observed.missing("No replica of broker " + name + " is up.");
    return new Snapshot.BrokerSet(
        name,
        addresses.stream().findFirst().orElse(""),
        addresses.size(),
        unread,
        unread,
        Observed.of(List.of(new Leaders.View(null, Set.of(), addresses, Set.of(), false))),
        Map.of(),
        List.of());
  }

  private List<String> releasesOf(Collection<String> addresses) {
    return addresses.stream()
        .flatMap(it -> ClusterGauges.release(runtimeByAddress.getOrDefault(it, Map.of())).stream())
        .distinct()
        .toList();
  }

  private Observed<Map<String, String>> settings(
      String owner, Deadline deadline, AdminClient.Question<Properties> question) {
    String what = "the settings of " + owner;
    try {
      return deadline.passed()
          ? Observed.missing("There was no time to read " + what + ".")
          : Observed.of(admin.get(api -> texts(question.ask(api))));
    } catch (AdminClient.Failure e) {
      return Observed.missing("Could not read " + what + ": " + e.getMessage() + ".");
    }
  }

  private static Map<String, String> texts(Properties properties) {
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toMap(key -> key, properties::getProperty));
  }

  @Override
  public String whyMissing(Gauge gauge) {
    return gauge == Gauge.DISK_SHARE
        ? "No broker reported its disk. Under ACL that takes an administrator's keys."
        : "RocketMQ's brokers do not report it to clients.";
  }

  @Override
  public void close() {
    admin.close();
  }
}
