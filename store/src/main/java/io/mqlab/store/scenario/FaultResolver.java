package io.mqlab.store.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Requests;
import io.mqlab.api.scenario.AfterUpgrade;
import io.mqlab.api.scenario.App;
import io.mqlab.api.scenario.ClusterSpec;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultKind.Trait;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Hosts;
import io.mqlab.api.scenario.Release;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Step;
import io.mqlab.check.Guarantee;
import io.mqlab.lab.fault.Faults;
import io.mqlab.lab.fault.RequestFault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Resolves the options that describe the faults. */
final class FaultResolver {
  private static final int MOST_STEPS = 1000;
  private static final List<String> USUAL = List.of("partition-leader", "kill-node", "hammer-time");

  private final OptionReader reader;
  private final boolean verify;
  private final boolean started;

  FaultResolver(OptionReader reader, boolean verify, boolean started) {
    this.reader = reader;
    this.verify = verify;
    this.started = started;
  }

  FaultPlan resolve(Hosts hosts, Optional<App> app) {
    List<Step> timeline = reader.list(Option.TIMELINE, Step.class);
    boolean exact = reader.has(Option.TIMELINE);
    if (!exact) {
      reader.setDefault(Option.FAULT, usual(hosts, app));
    }
    List<FaultKind> named =
        exact
            ? timeline.stream().flatMap(step -> step.fault().stream()).map(Faults::kind).toList()
            : reader.list(Option.FAULT, FaultKind.class);
    List<FaultKind> kinds = named.stream().distinct().toList();
    FaultPlan plan =
        new FaultPlan(
            kinds,
            reader.optional(Option.FAULT_DURATION, Duration.class),
            exact
                ? Duration.ZERO
                : reader.orDefault(Option.FAULT_INTERVAL, verify ? "3s" : "5s", Duration.class),
            reader.get(Option.FAULT_OVERLAP, Long.class).intValue(),
            reader.list(Option.FAULT_TARGET, Step.Role.class),
            timeline,
            options(kinds),
            upgrade(),
            reader.get(Option.AFTER_UPGRADE, AfterUpgrade.class));
    check(plan);
    if (!started) {
      plan.injected().forEach(kind -> checkOnUsersCluster(kind, plan, hosts));
    }
    return plan;
  }

  /** The option that named the faults. */
  Option source() {
    return reader.has(Option.TIMELINE) ? Option.TIMELINE : Option.FAULT;
  }

  /** Refuses a fault on requests that the relay could not read. */
  void checkRequests(FaultPlan plan, ClusterSpec cluster, Broker broker) {
    for (FaultKind kind : plan.kinds().stream().filter(it -> it.needs(Need.REQUESTS)).toList()) {
      Optional<Requests> protocol = broker.ability(Requests.class);
      if (protocol.isEmpty()) {
        throw reader.problem(source(), kind + " is not possible with " + broker.name() + ".");
      }
      if (cluster.tls() || cluster.hosts().any()) {
        throw reader.problem(
            source(),
            kind + " reads requests in mqlab's relay, so it cannot go with --tls or --hosts.");
      }
      reader.optional(Option.REQUEST, any -> RequestFault.named(plan, protocol.get()));
    }
  }

  /** One that a single node has at any time. */
  static Step.Role role(String text) {
    List<String> names =
        Stream.of(Step.Role.values())
            .filter(it -> it.ofPlugIn() || it == Step.Role.LEADER || it == Step.Role.FOLLOWER)
            .map(Names::of)
            .toList();
    return Step.Role.named(Names.normalize(text))
        .filter(it -> names.contains(Names.of(it)))
        .orElseThrow(() -> Names.unknown("role", text, names));
  }

  /** Refuses faults that would find nothing to strike on this cluster. */
  void checkTargets(Scenario scenario, Broker broker) {
    FaultPlan plan = scenario.faults();
    Optional<Step.Role> lacking =
        Stream.concat(
                plan.targets().stream(),
                plan.timeline().stream()
                    .flatMap(step -> step.nodes().stream())
                    .flatMap(word -> Step.Role.named(word).stream()))
            .filter(it -> it.ofPlugIn() && !(started && broker.roles(scenario).contains(it)))
            .findFirst();
    if (lacking.isPresent()) {
      throw reader.problem(
          plan.targets().isEmpty() ? Option.TIMELINE : Option.FAULT_TARGET,
          started
              ? "no node of this cluster is a %s.%s"
                  .formatted(
                      Names.of(lacking.get()),
                      lacking.get() == Step.Role.CONTROLLER && broker.hasQueues()
                          ? " If it has any, give them nodes with --controllers."
                          : "")
              : "mqlab finds the %s only of a cluster that it starts. Name the node."
                  .formatted(Names.of(lacking.get())));
    }
    Stream<FaultKind> unaimed =
        plan.timeline().isEmpty()
            ? plan.kinds().stream()
            : plan.timeline().stream()
                .filter(step -> step.nodes().isEmpty())
                .flatMap(step -> step.fault().map(Faults::kind).stream());
    Optional<FaultKind> damage = unaimed.filter(it -> it.needs(Need.DAMAGE)).findFirst();
    if (damage.isPresent() && scenario.replicas() < 3) {
      throw reader.problem(
          source(),
          "%s strikes only a minority, which takes 3 replicas. To strike more, name the nodes in a --timeline."
              .formatted(damage.get()));
    }
  }

  /** Refuses a timeline that cannot be played as written on these nodes. */
  void checkTimeline(FaultPlan plan, ClusterSpec cluster) {
    List<String> known =
        new ArrayList<>(started ? cluster.nodeNames() : cluster.hosts().nodeNames());
    known.addAll(cluster.zones().names());
    Stream.of(Step.Role.values()).map(Names::of).forEach(known::add);
    Duration latest = Duration.ZERO;
    boolean struck = false;
    boolean struckNode = false;
    for (Step step : plan.timeline()) {
      for (String node : step.nodes()) {
        if (!known.contains(node)) {
          throw problem(step, String.valueOf(Names.unknown("node", node, known).getMessage()));
        }
        if (!struckNode && Set.of("it", "others").contains(node)) {
          throw problem(
              step, "no fault on a node comes before it, so '" + node + "' means nothing.");
        }
      }
      if (step.fault().isEmpty() && !struck) {
        throw problem(step, "no fault comes before it, so there is nothing to heal.");
      }
      if (!step.relative() && step.time().compareTo(latest) < 0) {
        throw problem(step, "it is earlier than the step before. Put the steps in order.");
      }
      latest = step.relative() ? latest.plus(step.time()) : step.time();
      if (latest.plus(step.length().orElse(Duration.ZERO)).toDays() >= 30) {
        throw problem(step, "it is beyond the limit of 30 days.");
      }
      struck = true;
      struckNode |= step.fault().filter(name -> !Faults.kind(name).strikesClient()).isPresent();
    }
  }

  private BadInputException problem(Step step, String message) {
    return reader.problem(Option.TIMELINE, "'" + step + "': " + message);
  }

  private void check(FaultPlan plan) {
    if (plan.kinds().isEmpty()) {
      throw reader.problem(
          source(), reader.has(Option.TIMELINE) ? "it has no fault." : "name a fault, or 'none'.");
    }
    if (plan.timeline().size() > MOST_STEPS) {
      throw reader.problem(source(), "it may have " + Words.count(MOST_STEPS, "step") + ".");
    }
    if (plan.kinds().size() > 1 && plan.injected().size() < plan.kinds().size()) {
      throw reader.problem(source(), "'none' and 'external' cannot be mixed with other faults.");
    }
    if (started && plan.external()) {
      throw reader.problem(source(), "'external' is for your own cluster: give its URL.");
    }
    List<FaultKind> upgrades =
        Faults.kinds().stream().filter(it -> it.has(Trait.UPGRADES)).toList();
    if (reader.has(Option.AFTER_UPGRADE) && plan.upgrade().isEmpty()) {
      throw reader.problem(Option.AFTER_UPGRADE, "this goes with --to-version or --to-home.");
    }
    if (!plan.targets().isEmpty() && plan.kinds().stream().noneMatch(FaultKind::canBeAimed)) {
      throw reader.problem(
          Option.FAULT_TARGET,
          "none of these faults strikes a random node, as kill-node and hammer-time do.");
    }
    for (Option option : List.of(Option.TO_VERSION, Option.TO_HOME)) {
      if (reader.has(option) && Collections.disjoint(plan.kinds(), upgrades)) {
        throw unused(option, upgrades);
      }
    }
  }

  /**
   * The options that these faults read. A file may hold others, since flags can replace its faults,
   * and under {@code --vary} another run may have the fault.
   */
  private Map<String, String> options(List<FaultKind> kinds) {
    Map<String, String> options = new HashMap<>();
    for (Option option : Option.values()) {
      option
          .ofFault()
          .ifPresent(
              own -> {
                List<FaultKind> readers = Faults.reading(own);
                // A wrong value is the first thing to tell of.
                reader.optional(option, option::read);
                if (!Collections.disjoint(kinds, readers)) {
                  reader.setDefault(option, own.fallback());
                  options.put(own.key(), reader.optional(option, text -> text).orElseThrow());
                } else if (givenBy(option, "--") && !givenBy(source(), "--vary")) {
                  throw unused(option, readers);
                }
              });
    }
    return options;
  }

  private boolean givenBy(Option option, String flag) {
    return reader.completed().get(option).filter(it -> it.place().startsWith(flag)).isPresent();
  }

  private BadInputException unused(Option option, List<FaultKind> readers) {
    String names = readers.stream().map(FaultKind::name).collect(Collectors.joining(" or "));
    return reader.problem(option, "it takes effect only with --fault " + names + ".");
  }

  private void checkOnUsersCluster(FaultKind kind, FaultPlan plan, Hosts hosts) {
    Hosts.Service service = hosts.service();
    String lack = null;
    if (kind.needs(Need.REQUESTS)) {
      lack = "is only for a cluster that mqlab starts, behind its relay.";
    } else if (!hosts.any()) {
      lack =
          "on your own cluster needs its --hosts. Or use --fault external, and cause the failover"
              + " yourself while mqlab records.";
    } else if (Stream.of(Need.POWER_CUT, Need.VOLUME, Need.DAMAGE, Need.MEMBERSHIP)
            .anyMatch(kind::needs)
        || (kind.has(Trait.UPGRADES) && plan.upgrade().isPresent())) {
      lack = "would change your cluster's data, so it is only for a cluster that mqlab starts.";
    } else if (kind.needs(Need.ZONES)) {
      lack = "is only for a cluster that mqlab starts, whose zones it knows.";
    } else if (kind.needs(Need.GRACEFUL_STOP) && service.stop().isEmpty()) {
      lack = "needs a stop-command and a start-command.";
    } else if ((kind.needs(Need.KILL) || kind.needs(Need.PAUSE)) && service.pid().isEmpty()) {
      lack = "needs a pid-command, to find the process. A graceful stop is the fault restart.";
    } else if (kind.needs(Need.KILL) && service.start().isEmpty()) {
      lack = "needs a start-command.";
    }
    if (lack != null) {
      throw reader.problem(source(), kind + " " + lack);
    }
  }

  private String usual(Hosts hosts, Optional<App> app) {
    if (!verify || (!started && !hosts.any())) {
      return "none";
    }
    if (!started) {
      boolean stops = !hosts.service().stop().isEmpty();
      return hosts.nodeNames().size() > 1
          ? "partition-leader" + (stops ? ",restart" : "")
          : stops ? "restart" : "none";
    }
    boolean alone = reader.optional(Option.NODES, Long.class).orElse(0L) == 1;
    return app.map(it -> usualFor(it, alone)).orElse(USUAL).stream()
        .filter(name -> !alone || Faults.kind(name).fewestNodes() == 1)
        .collect(Collectors.joining(","));
  }

  private List<String> usualFor(App app, boolean oneNode) {
    List<String> names = new ArrayList<>(List.of("kill-app", "restart-app", "partition-app"));
    if (reader.get(Option.GUARANTEE, Guarantee.class) != Guarantee.AT_LEAST_ONCE) {
      // A zombie repeats and reorders. It takes a session time-out to make one.
      names.add("pause-app");
    }
    boolean leaders =
        !oneNode
            && !app.topics().isEmpty()
            && reader.optional(Option.REPLICAS, Long.class).orElse(3L) > 1
            && reader.completed().settings().keySet().stream()
                .noneMatch(name -> name.endsWith("queue-type"));
    names.addAll(leaders ? List.of("kill-leader", "partition-leader") : List.of("kill-node"));
    return names;
  }

  private Optional<Release> upgrade() {
    return reader
        .absolutePath(Option.TO_HOME)
        .map(home -> new Release(null, home))
        .or(() -> reader.optional(Option.TO_VERSION, text -> new Release(text.strip(), null)));
  }
}
