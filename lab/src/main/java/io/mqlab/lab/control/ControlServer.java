package io.mqlab.lab.control;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Daemons;
import io.mqlab.api.Io;
import io.mqlab.api.MqlabException;
import io.mqlab.lab.Parallel;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import jdk.net.ExtendedSocketOptions;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Takes orders on a Unix domain socket, from the user who made it. Each has its own thread. */
public final class ControlServer implements AutoCloseable {
  private static final int LONGEST_ANSWER = 10_000;

  private final ControlFolder folder;
  private final Path socket;
  private final ServerSocketChannel listener;
  private final Handler handler;

  /** Carries out an order, or throws an {@link MqlabException} that says why not. */
  @FunctionalInterface
  public interface Handler {
    /** {@code gone} says whether the sender has stopped waiting. */
    void handle(FaultRequest request, Consumer<String> tell, BooleanSupplier gone);
  }

  public ControlServer(ControlFolder folder, String target, Handler handler) {
    this.folder = folder;
    this.handler = handler;
    this.socket = folder.newSocket(target);
    this.listener =
        Io.attempt(
            "listen on " + socket,
            () ->
                ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                    .bind(UnixDomainSocketAddress.of(socket)));
    Daemons.start("orders", this::accept);
  }

  public Path socket() {
    return socket;
  }

  @Override
  public void close() {
    try (listener) {
      Files.deleteIfExists(socket);
    } catch (IOException e) {
      throw Io.failure("remove " + socket, e);
    }
  }

  private void accept() {
    while (listener.isOpen()) {
      try {
        SocketChannel sender = listener.accept();
        Daemons.start("order", () -> serve(sender));
      } catch (IOException closedOrOutOfFiles) {
        Clock.SYSTEM.after(Duration.ofMillis(100)).sleep();
      }
    }
  }

  private void serve(SocketChannel sender) {
    try (sender) {
      try {
        FaultRequest request =
            FaultRequest.read(new DataInputStream(Channels.newInputStream(sender)));
        // The folder keeps out everyone but root.
        if (!sender.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(folder.user())) {
          throw new CannotRunException("only the user who holds a cluster can give it orders.");
        }
        CompletableFuture<Void> gone = Parallel.begin(() -> awaitEnd(sender));
        handler.handle(
            request, text -> answer(sender, FaultRequest.Answer.TOLD, text), gone::isDone);
        answer(sender, FaultRequest.Answer.DONE, "");
      } catch (MqlabException e) {
        boolean badInput = e instanceof BadInputException;
        answer(
            sender,
            badInput ? FaultRequest.Answer.BAD_INPUT : FaultRequest.Answer.CANNOT_RUN,
            String.valueOf(e.getMessage()));
      } catch (RuntimeException e) {
        answer(
            sender,
            FaultRequest.Answer.CANNOT_RUN,
            "internal error: " + ExceptionUtils.getStackTrace(e));
      }
    } catch (IOException noOrderCame) {
      // That is how others find out whether this cluster is up.
    }
  }

  private static void awaitEnd(SocketChannel sender) {
    try {
      sender.read(ByteBuffer.allocate(1));
    } catch (IOException closed) {
      // It is gone all the same.
    }
  }

  private static void answer(SocketChannel sender, FaultRequest.Answer kind, String text) {
    try {
      DataOutputStream out = new DataOutputStream(Channels.newOutputStream(sender));
      out.writeUTF(kind.name());
      out.writeUTF(text.substring(0, Math.min(text.length(), LONGEST_ANSWER)));
    } catch (IOException gone) {
      // What was done stays done, and is in the report.
    }
  }
}
