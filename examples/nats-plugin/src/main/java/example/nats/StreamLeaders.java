package example.nats;

import io.mqlab.api.Attempts;
import io.mqlab.api.broker.Leaders;
import io.nats.client.Connection;
import io.nats.client.api.ClusterInfo;
import io.nats.client.api.Replica;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Who leads the stream. Each node passes the question to the leader that it can reach. */
record StreamLeaders(List<Connection> nodes, String stream) implements Leaders {
  @Override
  public Optional<View> look() {
    return View.ofMost(Attempts.ofEach(nodes, this::viewFrom), nodes.size());
  }

  private Optional<View> viewFrom(Connection node) {
    return Attempts.once(() -> NatsSession.management(node).getStreamInfo(stream).getClusterInfo())
        .filter(it -> it.getLeader() != null)
        .map(StreamLeaders::view);
  }

  private static View view(ClusterInfo info) {
    Set<String> all = new TreeSet<>(Set.of(info.getLeader()));
    Set<String> inSync = new TreeSet<>(all);
    for (Replica replica : Optional.ofNullable(info.getReplicas()).orElse(List.of())) {
      all.add(replica.getName());
      if (replica.isCurrent() && !replica.isOffline()) {
        inSync.add(replica.getName());
      }
    }
    return new View(info.getLeader(), Set.of(), List.copyOf(all), inSync, inSync.equals(all));
  }
}
