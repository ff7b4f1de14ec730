package io.mqlab.api.deploy;

import io.mqlab.api.Address;
import io.mqlab.api.BadInputException;
import io.mqlab.api.app.AppSession;
import io.mqlab.api.broker.Leaders;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A started cluster whose topics and clients are the user's. */
public interface OpenCluster extends AutoCloseable {
  /** Where clients first connect, as {@link Host#advertised} gives it. */
  List<Address> bootstrap();

  /** One URL that the broker's usual clients accept, with any login. */
  String url();

  /** The same, in the environment variables that clients and frameworks already read. */
  default Map<String, String> variables() {
    return Map.of();
  }

  /** Makes topics or queues, with the scenario's settings. Only a broker with queues is asked. */
  default void create(List<String> topics) {
    throw new BadInputException("this plug-in cannot create topics.");
  }

  /** The topics or queues that any node now lists, without the broker's own. */
  default Set<String> topics() {
    return Set.of();
  }

  /**
   * As {@link Leaders#look}, for the first partition of this topic. With no topic, or one that does
   * not exist, a broker with queues has no leader. It is whole only if all the topics are.
   */
  Optional<Leaders.View> look(Optional<String> topic);

  /** For a run of the user's application, once its topics are there. */
  default AppSession session(String runName) {
    throw new BadInputException("this plug-in cannot test an application.");
  }

  @Override
  default void close() {}
}
