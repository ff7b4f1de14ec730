package io.mqlab.engine.workload.app;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.app.AppSession;
import io.mqlab.api.app.Message;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.scenario.App;
import io.mqlab.lab.app.AppInstance;
import io.mqlab.lab.cluster.Node;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Posts messages to the instances that are running, in turn, as a load balancer would. */
final class HttpInput implements AppSession.Input {
  private static final int MOST_IN_FLIGHT = 64;
  private static final Duration ANSWER_TIME = Duration.ofSeconds(15);

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .connectTimeout(ANSWER_TIME)
          .build();
  private final Semaphore room = new Semaphore(MOST_IN_FLIGHT);
  private final Set<Producer.Callback> inFlight = ConcurrentHashMap.newKeySet();
  private final String url;
  private final Instances instances;
  private final Consumer<String> answered;
  private int last;

  /** {@code answered} is told the name of an instance that has just accepted a message. */
  HttpInput(String url, Instances instances, Consumer<String> answered) {
    this.url = url;
    this.instances = instances;
    this.answered = answered;
    refuseIfTaken(URI.create(instances.fillIn(url, 0).replace(App.ID, "1")));
  }

  /** The message's key is its id. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback hears the outcome.
  public void send(Message message, Producer.Callback callback) {
    room.acquireUninterruptibly();
    int index = next();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                URI.create(instances.fillIn(url, index).replace(App.ID, message.key())))
            .POST(HttpRequest.BodyPublishers.ofString(message.body()));
    message.headers().forEach(request::header);
    request.setHeader("Content-Type", message.contentType()).timeout(ANSWER_TIME);
    inFlight.add(callback);
    client
        .sendAsync(request.build(), HttpResponse.BodyHandlers.discarding())
        .orTimeout(2 * ANSWER_TIME.toSeconds(), TimeUnit.SECONDS)
        .whenComplete(
            (response, error) -> {
              if (error != null) {
                fail(callback, index, errorOf(error));
              } else if (response.statusCode() / 100 != 2) {
                // Whatever it says, the application may have passed the message on.
                String status = "HTTP " + response.statusCode();
                fail(callback, index, new SendError(SendError.Kind.INDETERMINATE, status, ""));
              } else if (end(callback)) {
                callback.acknowledged(index, -1);
                answered.accept(instances.all().get(index).name());
              }
            });
  }

  @Override
  public void close() {
    SendError abandoned =
        new SendError(SendError.Kind.INDETERMINATE, "Abandoned", "no answer came");
    inFlight.forEach(callback -> fail(callback, -1, abandoned));
  }

  /** mqlab is to post only to what it has started. */
  private static void refuseIfTaken(URI address) {
    int port =
        address.getPort() >= 0 ? address.getPort() : address.getScheme().length() > 4 ? 443 : 80;
    try (Socket probe = new Socket()) {
      probe.connect(new InetSocketAddress(address.getHost(), port), 1000);
    } catch (IOException free) {
      return;
    }
    throw new CannotRunException(
        "another program already listens on port %s, and would get the messages of --app-post. End it, or have the application listen on {port}."
            .formatted(port));
  }

  private int next() {
    List<AppInstance> all = instances.all();
    for (int tried = 0; tried < all.size(); tried++) {
      last = (last + 1) % all.size();
      if (all.get(last).state() == Node.State.RUNNING) {
        break;
      }
    }
    return last;
  }

  private static SendError errorOf(Throwable error) {
    return Causes.include(error, ConnectException.class)
        ? new SendError(SendError.Kind.NOT_SENT, "NotListening", "no connection could be made")
        : new SendError(
            SendError.Kind.INDETERMINATE,
            Causes.root(error).getClass().getSimpleName(),
            Causes.rootMessage(error));
  }

  private void fail(Producer.Callback callback, int index, SendError error) {
    if (end(callback)) {
      callback.unacknowledged(index, error);
    }
  }

  private boolean end(Producer.Callback callback) {
    boolean first = inFlight.remove(callback);
    if (first) {
      room.release();
    }
    return first;
  }
}
