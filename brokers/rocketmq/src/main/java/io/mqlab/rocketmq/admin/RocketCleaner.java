package io.mqlab.rocketmq.admin;

import static io.mqlab.rocketmq.admin.AdminClient.CALL_MS;

import io.mqlab.ability.clean.Cleaner;
import io.mqlab.ability.clean.RunNames;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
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
      admin.reach(nameServers).values().forEach(this::noteHoldings);
      for (String topic : topicHolders.keySet()) {
        String retried = StringUtils.substringAfter(topic, MixAll.RETRY_GROUP_TOPIC_PREFIX);
        (topic.startsWith(MixAll.RETRY_GROUP_TOPIC_PREFIX)
                ? RunNames.runOf(retried, RunNames.GROUP)
                : RunNames.runOf(topic, RunNames.TOPIC))
            .ifPresent(run -> items.add(new Item(run, TOPIC, topic)));
      }
      for (String group : groupHolders.keySet()) {
        RunNames.runOf(group, RunNames.GROUP)
            .ifPresent(run -> items.add(new Item(run, GROUP, group, hasMembers(group), List.of())));
      }
      for (Map.Entry<String, String> key : heartbeats().entrySet()) {
        List<String> value = List.of(key.getValue());
        RunNames.runOf(key.getKey(), RunNames.HEARTBEAT)
            .ifPresent(run -> items.add(new Item(run, "key", key.getKey(), false, value)));
      }
    } catch (AdminClient.Failure e) {
      throw e.explained("cannot list the topics and groups");
    }
    return items;
  }

  private void noteHoldings(BrokerData broker) {
    String address = AdminClient.first(broker);
    admin
        .get(api -> api.getAllTopicConfig(address, CALL_MS).getTopicConfigTable().keySet())
        .forEach(name -> topicHolders.computeIfAbsent(name, any -> new ArrayList<>()).add(broker));
    admin
        .get(
            api ->
                api.getAllSubscriptionGroup(address, CALL_MS).getSubscriptionGroupTable().keySet())
        .forEach(name -> groupHolders.computeIfAbsent(name, any -> new ArrayList<>()).add(broker));
  }

  private boolean hasMembers(String group) {
    return groupHolders.getOrDefault(group, List.of()).stream()
        .map(AdminClient::first)
        .map(
            address ->
                admin.getUnless(
                    ResponseCode.CONSUMER_NOT_ONLINE,
                    api -> api.getConsumerConnectionList(address, group, CALL_MS)))
        .anyMatch(Optional::isPresent);
  }

  private Map<String, String> heartbeats() {
    return admin
        .getUnless(
            ResponseCode.QUERY_NOT_FOUND,
            api -> api.getKVListByNamespace(HeartbeatStore.NAMESPACE, CALL_MS).getTable())
        .orElseGet(HashMap::new);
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
      admin.run(api -> api.deleteKVConfigValue(HeartbeatStore.NAMESPACE, name, CALL_MS));
    } catch (AdminClient.Failure e) {
      throw new CannotRunException(e.getMessage() + ".", e);
    }
  }

  /** A broker goes on holding a dead consumer's pull, and makes its group anew when that ends. */
  @Override
  public Duration settlingTime() {
    return ClientSettings.STOCK_HOLD.plus(ClientSettings.HOLD_SCAN);
  }

  @Override
  public void close() {
    admin.close();
  }
}
