package io.mqlab.etcd;

import io.mqlab.api.Address;
import io.mqlab.api.broker.Leaders;
import io.mqlab.api.deploy.OpenCluster;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A started cluster for the user's clients. It has one leader, and no topics. */
record OpenEtcd(List<Address> bootstrap, Leaders leaders) implements OpenCluster {
  @Override
  public String url() {
    return "http://" + bootstrap.get(0);
  }

  @Override
  public Map<String, String> variables() {
    return Map.of(
        "ETCDCTL_ENDPOINTS",
        bootstrap.stream().map(it -> "http://" + it).collect(Collectors.joining(",")));
  }

  @Override
  public Optional<Leaders.View> look(Optional<String> topic) {
    return leaders.look();
  }
}
