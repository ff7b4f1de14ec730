package io.mqlab.rocketmq.admin;

import io.mqlab.ability.clean.Cleaner;
import io.mqlab.ability.clean.RunNames;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.rocketmq.RocketSession;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;

/** The topics and groups of runs on all the brokers of a name server, and their heartbeats. */
public final class RocketCleaner implements Cleaner {
  private static final Duration REMOVAL_TIME = Duration.ofSeconds(30);
  private static final String TOPIC = "topic";
  private static final String GROUP = "group";

  private final AdminClient admin;
  private final String nameServers;
  private final Map<String, List<BrokerData>> topicHolders = new TreeMap<>();
  private final Map<String, List<BrokerData>> groupHolders = new TreeMap<>();

  public RocketCleaner(ClientSettings clients) {
    this.admin = new AdminClient(clients);
    this.nameServers = clients.nameServers();
  }

  @Override
  public List<Item> list() {
    topicHolders.clear();
    groupHolders.clear();
    List<Item> items = new ArrayList<>();
    try {
      for (BrokerData broker : admin.reach(nameServers).values()) {
        String address = AdminClient.replicas(broker).get(0);
        hold(
            topicHolders,
            broker,
            admin.get(
                api -> api.getAllTopicConfig(address, AdminClient.CALL_MS).getTopicConfigTable()));
        hold(
            groupHolders,
            broker,
            admin.get(
                api ->
                    api.getAllSubscriptionGroup(address, AdminClient.CALL_MS)
                        .getSubscriptionGroupTable()));
      }
      for (String topic : topicHolders.keySet()) {
        (topic.startsWith(MixAll.RETRY_GROUP_TOPIC_PREFIX)
                ? RunNames.runOf(
                    topic.substring(MixAll.RETRY_GROUP_TOPIC_PREFIX.length()), RunNames.GROUP)
                : RunNames.runOf(topic, "-\\d+"))
            .ifPresent(run -> items.add(new Item(run, TOPIC, topic)));
      }
      groupHolders.forEach(
          (group, brokers) ->
              RunNames.runOf(group, RunNames.GROUP)
                  .ifPresent(
                      run ->
                          items.add(
                              new Item(run, GROUP, group, hasMembers(group, brokers), List.of()))));
      heartbeats()
          .forEach(
              (name, beat) ->
                  RunNames.runOf(name, RunNames.HEARTBEAT)
                      .ifPresent(
                          run -> items.add(new Item(run, "key", name, false, List.of(beat)))));
    } catch (AdminClient.Failure e) {
      throw new CannotRunException("cannot list the topics and groups: " + e.getMessage() + ".", e);
    }
    return items;
  }

  private static void hold(
      Map<String, List<BrokerData>> holders, BrokerData broker, Map<String, ?> byName) {
    byName
        .keySet()
        .forEach(name -> holders.computeIfAbsent(name, unused -> new ArrayList<>()).add(broker));
  }

  private boolean hasMembers(String group, Collection<BrokerData> brokers) {
    for (BrokerData broker : brokers) {
      try {
        String address = AdminClient.replicas(broker).get(0);
        admin.run(api -> api.getConsumerConnectionList(address, group, AdminClient.CALL_MS));
        return true;
      } catch (AdminClient.Failure e) {
        if (!e.has(ResponseCode.CONSUMER_NOT_ONLINE)) {
          throw e;
        }
      }
    }
    return false;
  }

  private Map<String, String> heartbeats() {
    try {
      return admin.get(
          api ->
              api.getKVListByNamespace(HeartbeatStore.NAMESPACE, AdminClient.CALL_MS).getTable());
    } catch (AdminClient.Failure e) {
      if (e.has(ResponseCode.QUERY_NOT_FOUND)) {
        return Map.of();
      }
      throw e;
    }
  }

  @Override
  public void remove(Item item) {
    String name = item.name();
    CreatedResources resources = new CreatedResources(admin);
    switch (item.kind()) {
      case TOPIC ->
          topicHolders.getOrDefault(name, List.of()).forEach(it -> resources.topic(name, it));
      case GROUP ->
          groupHolders.getOrDefault(name, List.of()).forEach(it -> resources.group(name, it));
      default -> removeHeartbeat(name);
    }
    if (!resources.remove(nameServers, Clock.SYSTEM.after(REMOVAL_TIME)).isEmpty()) {
      throw new CannotRunException("a master is missing or silent, or denies access.");
    }
  }

  private void removeHeartbeat(String name) {
    try {
      admin.run(
          api -> api.deleteKVConfigValue(HeartbeatStore.NAMESPACE, name, AdminClient.CALL_MS));
    } catch (AdminClient.Failure e) {
      throw new CannotRunException(e.getMessage() + ".", e);
    }
  }

  /** A broker goes on holding a dead consumer's pull, and makes its group anew when that ends. */
  @Override
  public Duration settlingTime() {
    return ClientSettings.STOCK_HOLD.plus(RocketSession.HOLD_SCAN);
  }

  @Override
  public void close() {
    admin.close();
  }
}
