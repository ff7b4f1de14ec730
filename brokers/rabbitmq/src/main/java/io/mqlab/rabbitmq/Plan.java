package io.mqlab.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.ClientKind;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import java.util.List;
import java.util.Optional;

/** A scenario in RabbitMQ's terms, with its settings found to fit together. */
record Plan(Scenario scenario, Options options, QueueRules rules) {
  static final String PARTITION = "{partition}";

  static Plan of(Scenario scenario) {
    Plan plan = new Plan(scenario, new Options(scenario), new QueueRules(scenario));
    plan.checkScenario();
    plan.checkClients();
    plan.existing().ifPresentOrElse(unused -> plan.checkExisting(), plan::checkQueues);
    return plan;
  }

  /** The name of the user's queue, if the run is to use one. */
  Optional<String> existing() {
    return scenario.topics() instanceof Topics.Existing queue
        ? Optional.of(queue.name())
        : Optional.empty();
  }

  int partitions() {
    return scenario.topics() instanceof Topics.Created topics ? topics.partitions() : 1;
  }

  /** The groups that have queues: with no consumers there is still one, to hold the messages. */
  int groups() {
    return Math.max(1, scenario.load().readingGroups());
  }

  List<Integer> priorities() {
    return options.list(Key.PRIORITY).stream().map(Integer::valueOf).toList();
  }

  /** Refuses what this release would ignore or reject. */
  void checkAgainst(ServerVersion version) {
    if (!version.atLeast("3.10")) {
      throw new CannotRunException(
          "mqlab needs RabbitMQ 3.10 or later, and this is " + version + ".");
    }
    if (existing().isPresent()) {
      return;
    }
    rules.checkAgainst(version);
    if (options.has(Key.PRIORITY) && rules.type() == QueueType.QUORUM && !version.atLeast("4.0")) {
      throw new CannotRunException(
          "quorum queues have priorities from RabbitMQ 4.0 on, and this is " + version + ".");
    }
  }

  private void checkScenario() {
    if (scenario.cluster().controllers() > 0) {
      throw new BadInputException(
          "RabbitMQ has no controllers of its own. Leave out --controllers.");
    }
    if (!scenario.cluster().jmx().isEmpty()) {
      throw new BadInputException("RabbitMQ has no JMX. Its metrics are at --management-url.");
    }
    if (scenario.client() == ClientKind.WIRE) {
      throw new BadInputException("RabbitMQ has no wire client. Leave out --client.");
    }
    if (scenario.faults().kinds().contains(FaultKind.MEMBERSHIP)
        && rules.type() != QueueType.QUORUM) {
      throw new BadInputException("the fault membership needs quorum queues.");
    }
    if (!rules.policy().isEmpty()
        && !scenario.startsCluster()
        && scenario.cluster().managementUrl() == null) {
      throw new BadInputException(
          "a policy, such as mirroring, can only be set through --management-url.");
    }
  }

  private void checkClients() {
    refuseWith(options.off(Key.CONFIRMS), Key.CONFIRM_WINDOW, "without confirms");
    refuseWith(options.on(Key.AUTO_ACK), Key.ACK_EVERY, "with consumer.auto-ack=true");
    refuseWith(options.on(Key.AUTO_ACK), Key.PREFETCH, "with consumer.auto-ack=true");
    refuseWith(
        options.has(Key.PRODUCER_CONNECTIONS),
        Key.PRODUCER_CHANNELS,
        "beside producer.connections");
    refuseWith(
        options.has(Key.CONSUMER_CONNECTIONS),
        Key.CONSUMER_CHANNELS,
        "beside consumer.connections");
    Load load = scenario.load();
    refuseIdle(Key.PRODUCER_CONNECTIONS, load.producers(), "producer");
    refuseIdle(Key.CONSUMER_CONNECTIONS, load.consumers() * load.groups(), "consumer");
    int prefetch = options.number(Key.PREFETCH);
    if (prefetch > 0 && options.number(Key.ACK_EVERY) > prefetch) {
      throw options.problem(
          Key.ACK_EVERY, "is above consumer.prefetch (" + prefetch + "), so no batch would fill.");
    }
  }

  private void checkExisting() {
    if (scenario.load().producers() == 0) {
      throw new BadInputException(
          "reading a queue empties it, so mqlab reads only what it has sent. Give --producers.");
    }
    if (groups() > 1) {
      throw new BadInputException("a queue gives each message out once, so it serves one group.");
    }
    if (options.on(Key.AUTO_ACK)) {
      throw options.problem(Key.AUTO_ACK, "could remove others' messages from an existing queue.");
    }
    if (options.number(Key.ACK_EVERY) > 1) {
      throw options.problem(Key.ACK_EVERY, "could remove others' messages from an existing queue.");
    }
    if (options.has(Key.EXPIRATION)) {
      throw options.problem(
          Key.EXPIRATION, "could send mqlab's messages to an existing queue's dead letters.");
    }
    refuseWith(true, Key.ROUTING_KEY, "on an existing queue, which is addressed by its name");
  }

  private void checkQueues() {
    QueueType type = rules.type();
    String classicOnly = "is for classic queues. Set queue.x-queue-type=classic.";
    if (type != QueueType.CLASSIC && options.off(Key.DURABLE)) {
      throw options.problem(
          Key.DURABLE, "can be false only on a classic queue. Set queue.x-queue-type=classic.");
    }
    if (type != QueueType.CLASSIC && options.on(Key.AUTO_DELETE)) {
      throw options.problem(Key.AUTO_DELETE, classicOnly);
    }
    if (type == QueueType.STREAM) {
      refuseWith(true, Key.EXPIRATION, "on a stream");
      refuseWith(true, Key.PRIORITY, "on a stream");
      if (options.on(Key.AUTO_ACK)) {
        throw options.problem(Key.AUTO_ACK, "cannot be used on a stream.");
      }
      if (options.number(Key.PREFETCH) == 0) {
        throw options.problem(Key.PREFETCH, "cannot be unlimited on a stream.");
      }
    }
    refuseWith(
        type == QueueType.CLASSIC && !rules.arguments().containsKey("x-max-priority"),
        Key.PRIORITY,
        "on a classic queue without queue.x-max-priority");
    checkRouting();
  }

  private void checkRouting() {
    String exchange = options.text(Key.EXCHANGE_TYPE).orElseThrow();
    if (exchange.equals("fanout") && partitions() > 1) {
      throw options.problem(
          Key.EXCHANGE_TYPE, "fanout copies a message to every queue, so give --partitions 1.");
    }
    if (exchange.equals("default") && groups() > 1 && rules.type() != QueueType.STREAM) {
      throw options.problem(
          Key.EXCHANGE_TYPE, "default reaches one queue, so it cannot serve several groups.");
    }
    for (Key key : List.of(Key.ROUTING_KEY, Key.BINDING_KEY)) {
      refuseWith(!exchange.matches("direct|topic"), key, "with a " + exchange + " exchange");
      String text = options.text(key).orElse(PARTITION);
      if (partitions() > 1 && !text.contains(PARTITION)) {
        throw options.problem(key, "must hold " + PARTITION + ", to tell the partitions apart.");
      }
      if (text.replace(PARTITION, String.valueOf(partitions())).getBytes(UTF_8).length > 255) {
        throw options.problem(key, "is longer than the 255 bytes that AMQP allows.");
      }
    }
  }

  private void refuseIdle(Key connections, int clients, String noun) {
    if (clients > 0 && options.has(connections) && options.number(connections) > clients) {
      throw options.problem(
          connections,
          "is above the " + Words.count(clients, noun) + ", each of which has one channel.");
    }
  }

  private void refuseWith(boolean pointless, Key key, String when) {
    if (pointless && options.typed(key)) {
      throw options.problem(key, "has no effect " + when + ".");
    }
  }
}
