package io.mqlab.engine.up;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Names;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.deploy.OutsideClients;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.engine.run.Runner;
import io.mqlab.lab.Commands;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionReader;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.Secrets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The cluster that {@code mqlab up} is to hold.
 *
 * @param port that of its first address, if the user has fixed it
 * @param topics to create before anyone is told of it
 * @param faultOptions the text of the faults' own options, for orders that give none
 */
public record UpRequest(
    ResolvedScenario resolved,
    OptionalInt port,
    List<String> topics,
    Map<String, String> faultOptions) {
  /** The options of verify that describe a cluster on this machine, its topics and its faults. */
  public static final List<Option> OPTIONS =
      List.of(
          Option.NAME,
          Option.PLUGIN,
          Option.NODES,
          Option.CONTROLLERS,
          Option.ZONES,
          Option.ZONE_DELAY,
          Option.CLIENT_DELAY,
          Option.BROKER_VERSION,
          Option.BROKER_HOME,
          Option.BROKER_CONFIG,
          Option.LIKE,
          Option.DATA_DIR,
          Option.TIMEOUTS,
          Option.PARTITIONS,
          Option.REPLICAS,
          Option.BANDWIDTH,
          Option.DELAY,
          Option.REQUEST,
          Option.TO_VERSION,
          Option.TO_HOME,
          Option.AFTER_UPGRADE,
          Option.SEED,
          Option.OUT);

  /** Those that an order may give as well. */
  public static final List<Option> FAULT_OPTIONS =
      List.of(Option.DELAY, Option.BANDWIDTH, Option.REQUEST);

  /** Refuses what would mean nothing here, or cannot be had. It starts nothing. */
  public static UpRequest of(
      String target, ScenarioDraft flags, OptionalInt port, List<String> topics, Runner runner) {
    refuseIdle(flags);
    if (Target.parse(target) instanceof Target.Running) {
      throw new BadInputException(
          "'mqlab up' starts a cluster, so give it a broker's name and not a URL.");
    }
    ScenarioDraft draft =
        flags
            .without(FAULT_OPTIONS.toArray(Option[]::new))
            .with(Option.MODE, Mode.VERIFY.toString())
            .with(Option.TARGET, new OptionValue(target, "the target"))
            .with(Option.FAULT, preparedFault(flags));
    if (!draft.has(Option.NAME)) {
      draft = draft.with(Option.NAME, "up-" + Names.normalize(target));
    }
    ResolvedScenario resolved = runner.resolve(draft);
    runner.validate(resolved);
    Broker broker = resolved.broker();
    if (!topics.isEmpty() && !broker.hasQueues()) {
      throw new BadInputException("--topic: this means nothing for " + broker.name() + ".");
    }
    Scenario scenario =
        Secrets.hiding(
            resolved.secrets()::scrub,
            () -> outsideClients(broker).prepare(resolved.scenario(), topics));
    UpRequest request = new UpRequest(resolved.with(scenario), port, topics, faultOptions(flags));
    Optional<String> obstacle = request.relayObstacle();
    if (obstacle.isPresent()
        && (port.isPresent() || scenario.delaysLinks() || !request.faultOptions.isEmpty())) {
      throw new CannotRunException(
          "--port, delays and --bandwidth need the relay, and " + obstacle.get() + ".");
    }
    return request;
  }

  /** The text of those of the {@link #FAULT_OPTIONS} that were given. A wrong one is refused. */
  public static Map<String, String> faultOptions(ScenarioDraft flags) {
    OptionReader reader = new OptionReader(flags, System.getenv());
    Map<String, String> options = new HashMap<>();
    for (Option option : FAULT_OPTIONS) {
      reader.optional(option, option::read);
      reader.optional(option, text -> text).ifPresent(text -> options.put(option.key(), text));
    }
    return options;
  }

  OutsideClients clients() {
    return outsideClients(resolved.broker());
  }

  /** Why the cluster is held on plain loopback, if it is. */
  Optional<String> relayObstacle() {
    Broker broker = resolved.broker();
    return broker
        .relayObstacle(resolved.scenario())
        .map(why -> "mqlab's relay cannot carry " + broker.name() + ": " + why);
  }

  private static OutsideClients outsideClients(Broker broker) {
    return broker
        .ability(OutsideClients.class)
        .orElseThrow(
            () ->
                new CannotRunException(
                    "the plug-in %s does not say how other clients reach its cluster, so mqlab cannot hold one for them."
                        .formatted(broker.name())));
  }

  /** Nodes can be stopped gracefully, or upgraded, only if they were started with that in view. */
  private static String preparedFault(ScenarioDraft flags) {
    boolean upgrades = flags.has(Option.TO_VERSION) || flags.has(Option.TO_HOME);
    if (Commands.hasSessions()) {
      return upgrades ? "rolling-restart" : "restart";
    } else if (upgrades) {
      throw new CannotRunException(
          "an upgrade needs setsid, and the env of GNU coreutils 8.31 or later.");
    }
    return FaultKind.NONE.name();
  }

  private static void refuseIdle(ScenarioDraft flags) {
    flags
        .options()
        .forEach(
            (option, value) -> {
              if (!OPTIONS.contains(option)) {
                throw value.problem(whyIdle(option));
              }
            });
    flags
        .settings()
        .forEach(
            (name, value) -> {
              if (name.matches("(client|producer|consumer)\\..*")) {
                throw value.problem(
                    name + ": under 'mqlab up' the clients are yours, so set it in them.");
              }
            });
  }

  private static String whyIdle(Option option) {
    return switch (option) {
      case FAULT, TIMELINE, FAULT_DURATION, FAULT_INTERVAL, FAULT_OVERLAP, FAULT_TARGET ->
          "'mqlab up' injects no fault unasked. Once it is up, give the steps to 'mqlab fault':"
              + " mqlab fault 'after 5s kill n2 for 3s, then cut n1 for 8s'";
      case PACKET_LOSS -> "mqlab's relay carries streams, and so cannot drop packets.";
      case TLS -> "'mqlab up' has no TLS: its cluster is on loopback only.";
      case TOPICS -> "name the topics to create: --topic NAME,NAME.";
      case HOSTS, HOSTS_FILE, SSH_CONFIG -> "'mqlab up' holds a cluster on this machine only.";
      default ->
          "this means nothing to 'mqlab up', which only holds a cluster. The clients and their load"
              + " are yours.";
    };
  }
}
