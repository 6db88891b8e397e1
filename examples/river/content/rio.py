"""Una serie diaria con fechas, huecos y nombres de columna tal como vienen en el CSV."""

from typing import Any

import pandas as pd

import explorable as ex

CAUDAL = "caudal (m³/s)"

año = ex.choice([2021, 2022, 2023], default=2022)
ventana = ex.slider([1, 3, 7, 15, 21, 31, 45, 61, 91], default=15, label="Ventana", unit="# día|# días")
umbral = ex.slider(range(20, 101, 5), default=50, label="Umbral", unit=" m³/s")


@ex.step
def serie() -> pd.DataFrame:
    return pd.read_csv("data/caudal.csv", parse_dates=["fecha"], index_col="fecha")


@ex.step
def resumen(serie: pd.DataFrame) -> ex.Frame:
    return {"días": len(serie), "huecos": serie[CAUDAL].isna().sum()}


@ex.step
def diario(serie: pd.DataFrame, año: int) -> ex.Frame:
    días = serie.loc[str(año)]
    return {"días": días, "máximo": días[CAUDAL].max(), "fecha_del_máximo": días[CAUDAL].idxmax()}


@ex.step
def suavizado(serie: pd.DataFrame, año: int, ventana: int) -> ex.Frame:
    media = serie.rolling(ventana, center=True, min_periods=ventana // 2 + 1).mean().loc[str(año)]
    return {"media": media.round(2), "máximo_suave": media[CAUDAL].max()}


@ex.step
def excesos(serie: pd.DataFrame, año: int, umbral: int) -> ex.Frame:
    días = serie.loc[str(año)]
    altos = días[días[CAUDAL] > umbral]
    return {"altos": altos, "cuántos": len(altos)}


FECHAS, CAUDALES = ex.axis("fecha:T", None, format="%b"), ex.axis(CAUDAL, "Caudal (m³/s)")


def gráfico(*capas: Any) -> Any:
    fondo = ex.curve("días", color="faint", strokeWidth=1.25)
    return ex.plot(fondo, *capas, x=FECHAS, y=CAUDALES, height=280)


media = ex.figure(
    diario,
    suavizado,
    chart=ex.panel(gráfico(ex.curve("media", strokeWidth=3)), rescale="x"),
    readouts=[
        ex.stat("Máximo diario", "{máximo:.0f} m³/s"),
        ex.stat("Suavizado", "{máximo_suave:.0f} m³/s", color="blue"),
    ],
    alt="En {año}, una media de {ventana:# día|# días} reduce el máximo de {máximo:.0f} a {máximo_suave:.0f} m³/s.",
)

raya = ex.rule(y="umbral", color="orange", strokeDash=[5, 4])
puntos = ex.marker("altos", color="orange", size=42)
crecidas = ex.figure(
    diario,
    excesos,
    chart=ex.panel(gráfico(raya, puntos), pick=ex.pick(y=umbral), rescale="x"),
    alt="Días de {año} por encima de {umbral} m³/s: {cuántos}.",
)


@ex.claim
def la_ventana_larga_borra_las_crecidas() -> None:
    larga = media.at(año=2022, ventana=91)
    assert larga["máximo_suave"] < 0.6 * larga["máximo"]
