package dev.querytab.pricing;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The families of model types that Google prices apart on demand. Stores hold these names. */
public enum ModelFamily {
  BUILT_IN("(LINEAR|LOGISTIC)_REG|KMEANS|PCA|ARIMA(_PLUS(_XREG)?)?|CONTRIBUTION_ANALYSIS"),
  /** Trained by Vertex AI, whose charge Google turns into bytes billed. */
  EXTERNAL(
      "(BOOSTED_TREE|RANDOM_FOREST|DNN|DNN_LINEAR_COMBINED|AUTOML)_(CLASSIFIER|REGRESSOR)|AUTOENCODER"),
  /** Imported, remote, or only a transformation. */
  NONE("TENSORFLOW(_LITE)?|ONNX|XGBOOST|REMOTE|TRANSFORM_ONLY");

  private final Pattern types;

  ModelFamily(String types) {
    this.types = Pattern.compile(types);
  }

  /** Null for a type that we do not know. */
  public static @Nullable ModelFamily of(String modelType) {
    for (ModelFamily family : values()) {
      if (family.types.matcher(modelType).matches()) {
        return family;
      }
    }
    return null;
  }
}
