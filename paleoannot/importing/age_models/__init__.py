"""The runs of age-modelling programs, as a chronology with its dates, summary and ensemble."""
