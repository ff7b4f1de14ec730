package io.mqlab.cli.command;

import io.mqlab.api.Address;
import io.mqlab.api.BadInputException;
import io.mqlab.report.metrics.Metrics;
import io.mqlab.report.metrics.MetricsServer;
import java.io.PrintWriter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The flag with which a command serves its figures to Prometheus. */
public final class ListenOption {
  @CommandLine.Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Serve /metrics to Prometheus, with no login. A port alone is on 127.0.0.1.")
  private @Nullable String typed;

  public boolean given() {
    return address().isPresent();
  }

  /** Null without the flag. */
  public @Nullable MetricsServer serve(Metrics metrics, PrintWriter err) {
    MetricsServer server = address().map(it -> MetricsServer.start(it, metrics)).orElse(null);
    address().ifPresent(it -> err.println("Serving http://" + it + "/metrics"));
    return server;
  }

  private Optional<Address> address() {
    return Optional.ofNullable(typed)
        .map(
            it ->
                Address.parse(it.strip().replaceFirst("^:?(?=\\d+$)", "127.0.0.1:"), 0)
                    .orElseThrow(
                        () ->
                            new BadInputException(
                                "--listen: write HOST:PORT, such as 127.0.0.1:9464.")));
  }
}
