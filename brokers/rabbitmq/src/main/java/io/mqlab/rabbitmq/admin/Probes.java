package io.mqlab.rabbitmq.admin;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.SendError;
import io.mqlab.rabbitmq.client.ChannelProducer;
import io.mqlab.rabbitmq.client.ClientErrors;
import io.mqlab.rabbitmq.client.RoundRobin;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Sends a single message apart from the load, to learn whether the broker takes it. */
public record Probes(Topology topology, ControlChannels control) {
  public Optional<String> refusalOf(byte[] body, Deadline deadline) {
    try {
      return control.once(
          shared -> tryOnce(shared.getConnection().createChannel(), body, deadline));
    } catch (IOException e) {
      return ClientErrors.reply(e)
          .filter(ClientErrors.Reply::channelOnly)
          .map(ClientErrors.Reply::text);
    }
  }

  private Optional<String> tryOnce(Channel channel, byte[] body, Deadline deadline)
      throws IOException {
    AtomicReference<@Nullable SendError> returned = new AtomicReference<>();
    channel.addReturnListener((Return it) -> returned.set(ChannelProducer.errorOf(it)));
    Topology.Route route = topology.route(0, 0);
    // As a marker, so that it is known for the run's own.
    AMQP.BasicProperties properties =
        RoundRobin.properties(topology.plan)[0]
            .builder()
            .type(topology.runName)
            .headers(route.headers())
            .build();
    try {
      channel.confirmSelect();
      channel.basicPublish(route.exchange(), route.key(), true, properties, body);
      return channel.waitForConfirms(Math.max(1, deadline.remaining().toMillis()))
          ? Optional.ofNullable(returned.get()).map(SendError::toString)
          : Optional.of(ChannelProducer.NACK.toString());
    } catch (TimeoutException e) {
      throw new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }
}
