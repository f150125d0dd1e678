"""What the names that exporting apps give to files and folders say. The translations in these lists are model-made."""

import re
from functools import lru_cache
from unicodedata import category, normalize


def folded(name: str) -> str:
    return normalize("NFC", name.casefold())


def _words(listed: str) -> frozenset[str]:
    return frozenset(re.split(r",\s*", folded(listed)))


EDIT_MARKS = _words(
    """edited, edit, effects, bearbeitet, modifié, modifiée, modifier, editado, editada, ha editado, editar,
    modificato, modificata, modifica, bewerkt, bewerken, edytowane, edytuj, redigerad, redigeret, redigert,
    redigera, muokattu, upraveno, upravené, editat, szerkesztett, szerkesztve, düzenlendi, düzenlenmiş,
    uređeno, urejeno, redaguota, rediģēts, muudetud, diedit, đã chỉnh sửa, измененный, изменено, змінено,
    відредаговано, редактирано, измењено, επεξεργασμένο, ערוך, معدّلة, แก้ไข, संपादित, 編集済み, 編集, 수정됨, 편집,
    已修改, 已编辑, 已編輯, 编辑, 編輯"""
)
_FOLDERS = {
    "trashed": _words(
        """Trash, Bin, Papierkorb, Corbeille, Papelera, Paperera, Cestino, Lixeira, Lixo, Reciclagem,
        Caixote do lixo, Prullenbak, Papperskorg, Papperskorgen, Papirkurv, Papirkurven, Roskakori, Rusl,
        Kosz, Koš, Kôš, Kuka, Smeće, Smetnjak, Otpad, Coș de gunoi, Coş de gunoi, Çöp Kutusu, Çöp,
        Šiukšliadėžė, Šiukšlinė, Atkritne, Miskaste, Prügikast, Sampah, Tong Sampah, Basurahan, Thùng rác,
        Tupio, Asblik, Zaborrontzia, Papeleira, Корзина, Кошик, Кошче, Отпад, Κάδος, Κάδος απορριμμάτων,
        אשפה, المهملات, سلة المهملات, سطل زباله, حذف‌شده‌ها, ट्रैश, ট্র্যাশ, ถังขยะ, ゴミ箱, 휴지통, 回收站, 垃圾桶,
        垃圾箱"""
    ),
    "archived": _words(
        """Archive, Archives, Archiv, Archivo, Archivar, Archivados, Arxiu, Archivio, Arquivo, Arquivar,
        Arquivados, Archief, Archiveren, Arkiv, Arkisto, Archiwum, Archív, Archívum, Arhiva, Arhiv, Arhivă,
        Arşiv, Archyvas, Arhīvs, Arhiiv, Arsip, Arkib, Argief, Artxiboa, Kumbukumbu, Lưu trữ, Kho lưu trữ,
        Архив, Архів, Архива, Αρχείο, Αρχειοθέτηση, ארכיון, الأرشيف, بایگانی, संग्रह, আর্কাইভ, เก็บถาวร,
        ที่เก็บถาวร, アーカイブ, 보관함, 보관처리, 归档, 归档文件, 封存, 封存項目"""
    ),
    "locked": _words(
        """Locked Folder, Locked, Gesperrter Ordner, Dossier verrouillé, Carpeta bloqueada, Carpeta privada,
        Carpeta protegida, Carpeta bloquejada, Cartella bloccata, Cartella protetta, Pasta trancada,
        Pasta bloqueada, Vergrendelde map, Låst mapp, Låst mappe, Lukittu kansio, Folder zablokowany,
        Zablokowany folder, Uzamčená složka, Uzamknutý priečinok, Zárolt mappa, Zaključana mapa,
        Zaklenjena mapa, Dosar blocat, Kilitli Klasör, Užrakintas aplankas, Bloķētā mape, Lukustatud kaust,
        Folder Terkunci, Folder Berkunci, Thư mục đã khóa, Thư mục bị khóa, Личная папка,
        Заблокированная папка, Заблокована папка, Заключена папка, Закључани фолдер, Κλειδωμένος φάκελος,
        תיקייה נעולה, התיקייה הנעולה, المجلد المؤمّن, مجلد مؤمّن, پوشه قفل‌شده, लॉक किया हुआ फ़ोल्डर,
        โฟลเดอร์ที่ล็อก, ロックされたフォルダ, 잠긴 폴더, 已锁定的文件夹, 已上鎖的資料夾"""
    ),
}
_FLAG_OF_FOLDER = {name: flag for flag, names in _FOLDERS.items() for name in names}
_PHOTOS = re.compile(
    "photo|fot[ok]|фото|φωτο|zdjęcia|kuvat|nuotraukos|ảnh|フォト|포토|相册|相簿|相片|صور|תמונות|फ़ोटो|รูป"
)

_MARKS = "|".join(sorted(EDIT_MARKS))
_MARKED = re.compile(rf"(.+?)[-_ (]+(?:{_MARKS})\)?(?:(\(\d+\))| \(\d+\)|[-_ ]?\d\d?)?", re.DOTALL)
_VERSIONED = re.compile(r"(.+)~\d{1,2}", re.DOTALL)
_APPLE = re.compile(r"(img_)e(\d{4}(?: ?\(\d+\))?)")
_CAMERA = re.compile(
    r"((?:(?:img|_?dsc[a-z]?|_mg|pxl|mvimg|vid|gopr|dji|p)[-_]?|\d{8}_)\d[\d_]{3,}(?:\.[a-z]+)?(?:\(\d+\))?)-(.+?)(\(\d+\))?"
)


def folder_flag(path: str) -> str:
    """The flag of a file in Google Takeout's trash, archive or locked folder."""
    return _flag_of(path.replace("\\", "/").rpartition("/")[0])


@lru_cache(4096)
def _flag_of(folder: str) -> str:
    folders = ["", "", *folded(folder).split("/")]
    for outer, parent, name in zip(folders, folders[1:], folders[2:], strict=False):
        if flag := _FLAG_OF_FOLDER.get(re.sub(r" ?\(\d+\)$", "", " ".join(name.split()))):
            google_photos = "google" in parent and ("takeout" in outer or _PHOTOS.search(parent))
            if google_photos or "takeout" in parent:
                return flag
    return ""


def could_be_mark(word: str) -> bool:
    """Whether this could be "edited" in some language."""
    return len(word.encode(errors="replace")) > 3 and all(category(letter)[0] in "LMZ" for letter in word)


def original_stems(name: str) -> list[str]:
    """The folded stems that the original of an edited copy may have, nearest first."""
    stem, stems = folded(name).rpartition(".")[0], []
    while stem := _original(stem):  # an edit may be edited again
        stems.append(stem)
    return stems


def _original(stem: str) -> str:
    if found := _MARKED.fullmatch(stem):
        original, counter = found.groups()
    elif found := _VERSIONED.fullmatch(stem):
        original, counter = found[1], None
    elif found := _APPLE.fullmatch(stem):
        original, counter = found[1] + found[2], None
    elif (found := _CAMERA.fullmatch(stem)) and could_be_mark(found[2]):
        original, counter = found[1], found[3]
    else:
        return ""
    # Takeout numbers namesakes after the mark, so a-edited(1) is an edit of a(1) and not of a.
    return original + (counter or "")
