package io.mqlab.rocketmq.admin;

import static io.mqlab.rocketmq.admin.AdminClient.CALL_MS;
import static io.mqlab.rocketmq.admin.AdminClient.POLL_MS;

import io.mqlab.api.Address;
import io.mqlab.api.app.AppSession;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.deploy.OpenCluster;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import io.mqlab.rocketmq.settings.ClientSettings;
import io.mqlab.rocketmq.settings.SettingRules;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.constant.PermName;
import org.apache.rocketmq.common.topic.TopicValidator;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;
import org.apache.rocketmq.remoting.protocol.route.QueueData;

/** A started cluster for the user's clients. A topic's leader is the master of its first broker. */
public final class OpenRocket implements OpenCluster {
  private final ClientSettings clients;
  private final Address nameServer;
  private final AdminClient admin;
  private final Map<String, Replicas> brokers = new TreeMap<>();
  // A topic may have no route while its broker has no master.
  private final Map<String, String> firstBrokers = new ConcurrentHashMap<>();

  /** The nodes' names are by address. */
  public OpenRocket(ClientSettings clients, Address nameServer, Map<String, String> nodeNames) {
    this.clients = clients;
    this.nameServer = nameServer;
    this.admin = new AdminClient(clients);
    admin
        .reach(nameServer.toString())
        .keySet()
        .forEach(name -> brokers.put(name, new Replicas(admin, name, nodeNames)));
  }

  @Override
  public List<Address> bootstrap() {
    return List.of(nameServer);
  }

  @Override
  public String url() {
    return "rocketmq://" + nameServer;
  }

  @Override
  public Map<String, String> variables() {
    return Map.of(
        "NAMESRV_ADDR", nameServer.toString(), "ROCKETMQ_NAMESERVER", nameServer.toString());
  }

  /** Each is made on every broker, as {@code mqadmin updateTopic -c} makes it. */
  @Override
  public void create(List<String> topics) {
    Scenario scenario = clients.scenario();
    int queues = ((Topics.Created) scenario.topics()).partitions();
    for (BrokerData broker : admin.reach(nameServer.toString()).values()) {
      for (String topic : topics) {
        TopicConfig config =
            new TopicConfig(topic, queues, queues, PermName.PERM_READ | PermName.PERM_WRITE);
        Optional.ofNullable(scenario.settings().in(Scope.TOPIC).get(SettingRules.QUEUE_TYPE))
            .ifPresent(type -> config.setAttributes(Map.of("+" + SettingRules.QUEUE_TYPE, type)));
        try {
          admin.onEveryReplica(
              broker,
              address -> api -> api.createTopic(address, clients.noTemplate(), config, CALL_MS));
        } catch (AdminClient.Failure e) {
          throw e.explained(broker.getBrokerName() + " would not create the topic " + topic);
        }
      }
    }
  }

  @Override
  public Set<String> topics() {
    return admin
        .ask(api -> api.getTopicListFromNameServer(POLL_MS).getTopicList())
        .orElse(Set.of())
        .stream()
        .filter(
            topic -> (isDeadLetters(topic) || !isRocketMqs(topic)) && !brokers.containsKey(topic))
        .collect(Collectors.toSet());
  }

  /** Whether it is the topic in which a broker puts what a group gives up on. */
  public static boolean isDeadLetters(String topic) {
    return topic.matches("%DLQ%[\\w|-]{1,120}");
  }

  /** Whether RocketMQ keeps this name for itself. */
  public static boolean isRocketMqs(String topic) {
    return TopicValidator.isSystemTopic(topic)
        || topic.matches("%.*|DefaultCluster(_REPLY_TOPIC)?");
  }

  @Override
  public Optional<Leaders.View> look(Optional<String> topic) {
    Optional<String> first = topic.flatMap(this::firstBroker);
    return admin.brokers().map(listed -> view(first, listed));
  }

  @Override
  public AppSession session(String runName) {
    return new RocketAppSession(
        this, clients, new MasterQueues(admin, List.copyOf(brokers.keySet())));
  }

  @Override
  public void close() {
    admin.close();
  }

  private Leaders.View view(Optional<String> first, Map<String, BrokerData> listed) {
    Map<String, Leaders.View> views = new HashMap<>();
    brokers.forEach((name, replicas) -> views.put(name, replicas.look(listed.get(name))));
    // Clients find a replica only once the name server has heard from it.
    boolean whole =
        views.values().stream().allMatch(Leaders.View::whole)
            && listed.values().stream().mapToInt(it -> it.getBrokerAddrs().size()).sum()
                >= clients.scenario().cluster().nodes();
    return first
        .map(views::get)
        .map(
            it ->
                new Leaders.View(it.leader(), it.staleLeaders(), it.replicas(), it.inSync(), whole))
        .orElse(Leaders.View.leaderless(whole));
  }

  private Optional<String> firstBroker(String topic) {
    admin.route(topic).stream()
        .flatMap(route -> route.getQueueDatas().stream())
        .map(QueueData::getBrokerName)
        .min(Comparator.naturalOrder())
        .ifPresent(broker -> firstBrokers.putIfAbsent(topic, broker));
    return Optional.ofNullable(firstBrokers.get(topic));
  }
}
