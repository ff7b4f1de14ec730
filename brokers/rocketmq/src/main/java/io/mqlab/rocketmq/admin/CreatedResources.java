package io.mqlab.rocketmq.admin;

import static io.mqlab.rocketmq.admin.AdminClient.CALL_MS;

import io.mqlab.api.Causes;
import io.mqlab.api.Deadline;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.remoting.exception.RemotingConnectException;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;

/** What a run has set out to make on the brokers, so that just that is removed. */
public final class CreatedResources {
  private final AdminClient admin;
  private final Map<String, Set<String>> brokersByTopic = new LinkedHashMap<>();
  private final Map<String, Set<String>> brokersByGroup = new LinkedHashMap<>();

  public CreatedResources(AdminClient admin) {
    this.admin = admin;
  }

  void topic(String name, BrokerData broker) {
    brokersByTopic.computeIfAbsent(name, unused -> new TreeSet<>()).add(broker.getBrokerName());
  }

  /** A broker makes a group's retry topic by itself, at the first heartbeat. */
  void group(String name, BrokerData broker) {
    brokersByGroup.computeIfAbsent(name, unused -> new TreeSet<>()).add(broker.getBrokerName());
    topic(MixAll.getRetryTopic(name), broker);
  }

  /** A topic may be extended to another broker, which then makes the run's groups by itself. */
  public void reached(String topic, String broker) {
    Stream.concat(Stream.of(topic), brokersByGroup.keySet().stream().map(MixAll::getRetryTopic))
        .map(brokersByTopic::get)
        .filter(Objects::nonNull)
        .forEach(brokers -> brokers.add(broker));
    brokersByGroup.values().forEach(brokers -> brokers.add(broker));
  }

  void neverMade(String topic, BrokerData broker) {
    brokersByTopic.computeIfPresent(
        topic,
        (unused, brokers) ->
            brokers.remove(broker.getBrokerName()) && brokers.isEmpty() ? null : brokers);
  }

  /** Removes it all, and returns the names of whatever may be left. */
  public List<String> remove(String nameServers, Deadline deadline) {
    if (brokersByTopic.isEmpty()) {
      return List.of();
    }
    Map<String, BrokerData> listed =
        admin.ask(api -> api.getBrokerClusterInfo(CALL_MS).getBrokerAddrTable()).orElse(Map.of());
    List<String> left = new ArrayList<>();
    brokersByTopic.forEach(
        (topic, brokers) -> {
          if (!onAll(brokers, listed, deadline, address -> api -> deleteTopic(address, topic))
              || !forget(topic, nameServers)) {
            left.add("topic " + topic);
          }
        });
    brokersByGroup.forEach(
        (group, brokers) -> {
          if (!onAll(brokers, listed, deadline, address -> deleteGroup(address, group))) {
            left.add("group " + group);
          }
        });
    return left;
  }

  private boolean onAll(
      Set<String> brokers,
      Map<String, BrokerData> listed,
      Deadline deadline,
      Function<String, AdminClient.Command> command) {
    boolean done = true;
    for (String name : brokers) {
      BrokerData broker = listed.get(name);
      if (broker == null || AdminClient.master(broker).isEmpty() || deadline.passed()) {
        done = false;
        continue;
      }
      try {
        admin.onEveryReplica(broker, command);
      } catch (AdminClient.Failure e) {
        done = false;
      }
    }
    return done;
  }

  private static AdminClient.Command deleteGroup(String address, String group) {
    return api -> api.deleteSubscriptionGroup(address, group, true, CALL_MS);
  }

  /** A broker whose timer wheel is off deletes the topic and then reports an error. */
  private void deleteTopic(String address, String topic) {
    try {
      admin.run(api -> api.deleteTopicInBroker(address, topic, CALL_MS));
    } catch (AdminClient.Failure e) {
      if (!e.answered() || !isGone(address, topic)) {
        throw e;
      }
    }
  }

  private boolean isGone(String address, String topic) {
    return admin
        .tryRun(api -> api.getTopicStatsInfo(address, topic, CALL_MS))
        .filter(e -> e.has(ResponseCode.TOPIC_NOT_EXIST))
        .isPresent();
  }

  private boolean forget(String topic, String nameServers) {
    boolean done = true;
    for (String address : nameServers.split(";", -1)) {
      var failure = admin.tryRun(api -> api.deleteTopicInNameServer(address, topic, CALL_MS));
      // One that is down keeps nothing, and learns its routes anew from the brokers.
      done &= failure.map(e -> Causes.include(e, RemotingConnectException.class)).orElse(true);
    }
    return done;
  }
}
