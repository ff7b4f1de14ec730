package io.mqlab.cli.output;

import io.mqlab.report.ResultView;
import io.mqlab.report.catalog.CatalogView;
import io.mqlab.report.compare.TrendView;
import io.mqlab.report.doctor.DoctorView;
import io.mqlab.report.hunt.HuntView;
import io.mqlab.report.model.ModelView;
import io.mqlab.report.run.RunView;
import io.mqlab.report.run.UpView;
import io.mqlab.report.shrink.ShrinkView;
import io.mqlab.report.tune.TuneView;
import io.mqlab.result.Result;
import io.mqlab.result.compare.TrendResult;
import io.mqlab.result.run.UpResult;
import io.mqlab.result.study.CatalogResult;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.result.study.HuntResult;
import io.mqlab.result.study.ModelResult;
import io.mqlab.result.study.ShrinkResult;
import io.mqlab.result.study.TuneResult;
import io.mqlab.store.run.RunFolder;
import java.util.List;
import java.util.function.BiFunction;

/** Finds the view of a folder's result, and writes its files. */
public final class Views {
  /** A folder that holds none of these is a run's. */
  private static final List<Kind<?>> STUDIES =
      List.of(
          new Kind<>(TuneResult.class, TuneView::new),
          new Kind<>(CatalogResult.class, CatalogView::new),
          new Kind<>(HuntResult.class, HuntView::new),
          new Kind<>(TrendResult.class, TrendView::new),
          new Kind<>(ShrinkResult.class, ShrinkView::new),
          new Kind<>(UpResult.class, UpView::new),
          new Kind<>(ModelResult.class, ModelView::new),
          new Kind<>(DoctorResult.class, DoctorView::new));

  private record Kind<R extends Record & Result>(
      Class<R> type, BiFunction<R, RunFolder, ResultView> view) {
    ResultView open(RunFolder folder) {
      return view.apply(folder.read(type), folder);
    }
  }

  private Views() {}

  public static ResultView draw(RunFolder folder) {
    return draw(open(folder), folder);
  }

  /** It writes nothing. */
  public static ResultView open(RunFolder folder) {
    for (Kind<?> kind : STUDIES) {
      if (folder.holds(kind.type())) {
        return kind.open(folder);
      }
    }
    return new RunView(folder.readResult(), folder);
  }

  public static ResultView draw(ResultView view, RunFolder folder) {
    view.page().ifPresent(page -> folder.write(folder.report(), page));
    view.junit().ifPresent(junit -> folder.write(folder.junit(), junit.xml()));
    return view;
  }
}
