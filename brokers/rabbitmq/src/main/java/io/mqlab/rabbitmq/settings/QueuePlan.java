package io.mqlab.rabbitmq.settings;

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
public record QueuePlan(Scenario scenario, ClientSettings options, QueueArguments rules) {
  public static final String PARTITION = "{partition}";

  public static QueuePlan of(Scenario scenario) {
    QueuePlan plan =
        new QueuePlan(scenario, new ClientSettings(scenario), new QueueArguments(scenario));
    plan.checkScenario();
    plan.checkClients();
    plan.existing().ifPresentOrElse(unused -> plan.checkExisting(), plan::checkQueues);
    return plan;
  }

  /** The name of the user's queue, if the run is to use one. */
  public Optional<String> existing() {
    return scenario.topics() instanceof Topics.Existing queue
        ? Optional.of(queue.name())
        : Optional.empty();
  }

  public int partitions() {
    return scenario.topics() instanceof Topics.Created topics ? topics.partitions() : 1;
  }

  /** The groups that have queues: with no consumers there is still one, to hold the messages. */
  public int groups() {
    return Math.max(1, scenario.load().readingGroups());
  }

  public List<Integer> priorities() {
    return options.list(ClientKey.PRIORITY).stream().map(Integer::valueOf).toList();
  }

  /** Refuses what this release would ignore or reject. */
  public void checkAgainst(ServerVersion version) {
    if (!version.atLeast("3.10")) {
      throw new CannotRunException(
          "mqlab needs RabbitMQ 3.10 or later, and this is " + version + ".");
    }
    if (existing().isPresent()) {
      return;
    }
    rules.checkAgainst(version);
    if (options.has(ClientKey.PRIORITY)
        && rules.type() == QueueType.QUORUM
        && !version.atLeast("4.0")) {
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
    if (scenario.faults().needs(FaultKind.Need.MEMBERSHIP) && rules.type() != QueueType.QUORUM) {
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
    refuseWith(options.off(ClientKey.CONFIRMS), ClientKey.CONFIRM_WINDOW, "without confirms");
    refuseWith(options.on(ClientKey.AUTO_ACK), ClientKey.ACK_EVERY, "with consumer.auto-ack=true");
    refuseWith(options.on(ClientKey.AUTO_ACK), ClientKey.PREFETCH, "with consumer.auto-ack=true");
    refuseWith(
        options.has(ClientKey.PRODUCER_CONNECTIONS),
        ClientKey.PRODUCER_CHANNELS,
        "beside producer.connections");
    refuseWith(
        options.has(ClientKey.CONSUMER_CONNECTIONS),
        ClientKey.CONSUMER_CHANNELS,
        "beside consumer.connections");
    Load load = scenario.load();
    refuseIdle(ClientKey.PRODUCER_CONNECTIONS, load.producers(), "producer");
    refuseIdle(ClientKey.CONSUMER_CONNECTIONS, load.consumers() * load.groups(), "consumer");
    int prefetch = options.number(ClientKey.PREFETCH);
    if (prefetch > 0 && options.number(ClientKey.ACK_EVERY) > prefetch) {
      throw options.problem(
          ClientKey.ACK_EVERY,
          "is above consumer.prefetch (" + prefetch + "), so no batch would fill.");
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
    if (options.on(ClientKey.AUTO_ACK)) {
      throw options.problem(
          ClientKey.AUTO_ACK, "could remove others' messages from an existing queue.");
    }
    if (options.number(ClientKey.ACK_EVERY) > 1) {
      throw options.problem(
          ClientKey.ACK_EVERY, "could remove others' messages from an existing queue.");
    }
    if (options.has(ClientKey.EXPIRATION)) {
      throw options.problem(
          ClientKey.EXPIRATION, "could send mqlab's messages to an existing queue's dead letters.");
    }
    refuseWith(true, ClientKey.ROUTING_KEY, "on an existing queue, which is addressed by its name");
  }

  private void checkQueues() {
    QueueType type = rules.type();
    String classicOnly = "is for classic queues. Set queue.x-queue-type=classic.";
    if (type != QueueType.CLASSIC && options.off(ClientKey.DURABLE)) {
      throw options.problem(
          ClientKey.DURABLE,
          "can be false only on a classic queue. Set queue.x-queue-type=classic.");
    }
    if (type != QueueType.CLASSIC && options.on(ClientKey.AUTO_DELETE)) {
      throw options.problem(ClientKey.AUTO_DELETE, classicOnly);
    }
    if (type == QueueType.STREAM) {
      refuseWith(true, ClientKey.EXPIRATION, "on a stream");
      refuseWith(true, ClientKey.PRIORITY, "on a stream");
      if (options.on(ClientKey.AUTO_ACK)) {
        throw options.problem(ClientKey.AUTO_ACK, "cannot be used on a stream.");
      }
      if (options.number(ClientKey.PREFETCH) == 0) {
        throw options.problem(ClientKey.PREFETCH, "cannot be unlimited on a stream.");
      }
    }
    refuseWith(
        type == QueueType.CLASSIC && !rules.arguments().containsKey("x-max-priority"),
        ClientKey.PRIORITY,
        "on a classic queue without queue.x-max-priority");
    checkRouting();
  }

  private void checkRouting() {
    String exchange = options.text(ClientKey.EXCHANGE_TYPE).orElseThrow();
    if (exchange.equals("fanout") && partitions() > 1) {
      throw options.problem(
          ClientKey.EXCHANGE_TYPE,
          "fanout copies a message to every queue, so give --partitions 1.");
    }
    if (exchange.equals("default") && groups() > 1 && rules.type() != QueueType.STREAM) {
      throw options.problem(
          ClientKey.EXCHANGE_TYPE, "default reaches one queue, so it cannot serve several groups.");
    }
    for (ClientKey key : List.of(ClientKey.ROUTING_KEY, ClientKey.BINDING_KEY)) {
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

  private void refuseIdle(ClientKey connections, int clients, String noun) {
    if (clients > 0 && options.has(connections) && options.number(connections) > clients) {
      throw options.problem(
          connections,
          "is above the " + Words.count(clients, noun) + ", each of which has one channel.");
    }
  }

  private void refuseWith(boolean pointless, ClientKey key, String when) {
    if (pointless && options.typed(key)) {
      throw options.problem(key, "has no effect " + when + ".");
    }
  }
}
