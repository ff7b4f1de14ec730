package io.mqlab.rocketmq.admin;

import io.mqlab.api.broker.Leaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;

/** Who leads each of the brokers that hold the run's topics. */
public final class NodeLeaders implements Leaders {
  private final AdminClient admin;
  private final List<Replicas> brokers;

  /** The first broker is the one with the first queue of the first topic. */
  public NodeLeaders(AdminClient admin, List<String> brokerNames, Map<String, String> nodeNames) {
    this.admin = admin;
    this.brokers = brokerNames.stream().map(name -> new Replicas(admin, name, nodeNames)).toList();
  }

  @Override
  public Optional<View> look() {
    return admin.brokers().map(this::view);
  }

  @Override
  public List<String> members() {
    return admin.brokers().orElse(Map.of()).values().stream()
        .flatMap(broker -> AdminClient.replicas(broker).stream())
        .toList();
  }

  private View view(Map<String, BrokerData> listed) {
    List<View> views = brokers.stream().map(it -> it.look(listed.get(it.brokerName()))).toList();
    View first = views.get(0);
    return new View(
        first.leader(),
        first.staleLeaders(),
        first.replicas(),
        first.inSync(),
        views.stream().allMatch(View::whole));
  }

  /**
   * The masters' addresses by broker, if every broker has exactly one replica that claims to be.
   */
  Optional<Map<String, String>> undisputed() {
    Map<String, BrokerData> listed = admin.brokers().orElse(Map.of());
    Map<String, String> masters = new HashMap<>();
    listed.forEach((name, it) -> AdminClient.master(it).ifPresent(at -> masters.put(name, at)));
    return brokers.stream()
            .allMatch(it -> it.undisputedMaster(listed.get(it.brokerName())).isPresent())
        ? Optional.of(masters)
        : Optional.empty();
  }
}
